//! Auxiliary variables, for what the class of a value leaves open: the items of a list, the needles in a text, and how
//! two fields compare. A class for each combination would take exponentially many classes.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jiff::Timestamp;
use model::{Comparison, CompiledField, Field, FieldType, Position, Predicate};
use serde_json::Value;

use super::domain::{Domain, Mark, MarkId, Usage};
use super::{Class, FieldView, Formula, Unsettled, Var};

/// The most fields that a pool can put in every order.
const RELATED: usize = 4;

/// The most members of a list that a pool has values between.
const ORDERED_MEMBERS: usize = 256;

#[derive(Clone, Copy)]
pub enum AuxVar {
    /// On when the list at this path has an item of this class.
    Item(Var, Class),
    /// On when the text at this path satisfies this search.
    Search(Var, MarkId),
    Relation(Relation),
    /// It belongs to a calculation, or to a test against addresses or another field's list.
    Derived,
}

/// How two readings compare. Its classes are less, equal and greater, or without an order, different and equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relation {
    pub left: FieldView,
    pub right: FieldView,
    pub ignore_case: bool,
}

pub struct Path {
    pub domain: Domain,
    pub items: Option<ItemDomain>,
    pub searches: BTreeMap<MarkId, Var>,
    /// What separates the needles in an example text, if the path has searches.
    pub separator: char,
    /// Present if the path is compared with another field.
    pub pool: Option<Rc<Pool>>,
    /// Another path runs through it.
    pub is_outer: bool,
}

/// The classes of a list's items. Its readers are numbered like those of the list.
pub struct ItemDomain {
    pub domain: Domain,
    /// A segment tree over the classes: each node says that the list has an item of a class below it.
    pub tree: Vec<Formula>,
}

/// Values for fields that are compared with each other.
pub struct Pool {
    pub values: Vec<Value>,
    /// These values are enough to put up to this many fields in every order that is possible.
    pub complete_for: usize,
    /// That holds only of which texts can be equal, and not of the needles that they must have or lack.
    pub has_searches: bool,
}

impl Relation {
    pub fn new(one: FieldView, other: FieldView, ignore_case: bool) -> Self {
        Self { left: one.min(other), right: one.max(other), ignore_case }
    }
}

impl Path {
    pub fn new(mut usage: Usage, pool: Option<Rc<Pool>>, now: Timestamp) -> Result<Self, Unsettled> {
        let tests: Vec<_> = usage.tests.extract_if(.., |(_, test)| matches!(test, Predicate::Items(..))).collect();
        let list = usage.fields.iter().find(|field| field.kind() == FieldType::List);
        let items = list.map(|list| {
            let item = |field: &CompiledField| {
                let field = if field.kind() == FieldType::List { field } else { list };
                let source = Field { kind: FieldType::Text, if_missing: None, ..field.source.clone() };
                CompiledField { source, when_missing: model::Reading::Missing, ..field.clone() }
            };
            let domain = Domain::new(
                Usage { fields: usage.fields.iter().map(item).collect(), tests, ..Usage::default() },
                1,
                now,
            )?;
            Ok(ItemDomain { domain, tree: Vec::new() })
        });
        let items = items.transpose()?;
        let domain = Domain::new(usage, 1, now)?;
        Ok(Self { domain, items, searches: BTreeMap::new(), separator: ' ', pool, is_outer: false })
    }
}

/// For each path, the pool that it shares with all that it is compared with, directly or not.
pub fn pools(usages: &[Usage], relations: &[Relation], now: Timestamp) -> Result<Vec<Option<Rc<Pool>>>, Unsettled> {
    let mut pools = vec![None; usages.len()];
    for cluster in clusters(relations.iter().copied()) {
        let mut joint = Usage::default();
        for usage in cluster.iter().map(|&var| &usages[var]) {
            let readers: Vec<_> = usage.fields.iter().map(|field| joint.declare(field)).collect();
            joint.tests.extend(usage.tests.iter().map(|&(reader, test)| (readers[reader], test)));
            joint.constants.extend(usage.constants.iter().map(|(reader, value)| (readers[*reader], value.clone())));
        }
        let members = ordered_members(&joint);
        joint.tests.extend(members.iter().map(|(reader, test)| (*reader, test)));
        let related = cluster.len().min(RELATED);
        let domain = Domain::new(joint, related, now)?;
        let partition = &domain.partition;
        let keeps_order = |mark: &Mark| match mark {
            Mark::Whole | Mark::Spelled(_) => true,
            Mark::Among(list) => {
                partition.families.contains(&FieldType::Text)
                    || list.items.iter().all(|member| partition.constants.binary_search(member).is_ok())
            }
            Mark::Search { .. } => !partition.opaque_ends,
            Mark::Family(_) | Mark::During(_) => false,
        };
        let complete_for = match partition.marks.iter().all(keeps_order) {
            false => 0,
            true if partition.mixed_case => 1,
            true => related,
        };
        let ranked = domain.ranked(domain.readable().iter());
        let values = ranked.into_iter().flat_map(|class| domain.cell(class).values.clone()).collect();
        let has_searches = partition.marks.iter().any(|mark| matches!(mark, Mark::Search { .. }));
        let pool = Rc::new(Pool { values, complete_for, has_searches });
        cluster.into_iter().for_each(|var| pools[var] = Some(pool.clone()));
    }
    Ok(pools)
}

/// A test for each member of the lists that numbers or dates are looked up in. It gives the member a class of its own,
/// so that a pool has values on either side of it.
fn ordered_members(usage: &Usage) -> Vec<(usize, Predicate)> {
    let lists = usage.tests.iter().filter_map(|&(reader, test)| match test {
        Predicate::OneOf(list) | Predicate::NoneOf(list) if usage.fields[reader].kind().is_ordered() => {
            (list.items.len() <= ORDERED_MEMBERS).then_some((reader, &list.items))
        }
        _ => None,
    });
    let members: BTreeSet<_> =
        lists.flat_map(|(reader, list)| list.iter().map(move |member| (reader, member))).collect();
    members
        .into_iter()
        .map(|(reader, member)| (reader, Predicate::Compare(Comparison::Equal, member.clone())))
        .collect()
}

/// The paths that `relations` connect.
pub fn clusters(relations: impl Iterator<Item = Relation>) -> Vec<BTreeSet<Var>> {
    let mut clusters = Vec::<BTreeSet<Var>>::new();
    for Relation { left, right, .. } in relations {
        let joined = clusters.extract_if(.., |cluster| cluster.contains(&left.var) || cluster.contains(&right.var));
        let joined = joined.flatten().chain([left.var, right.var]).collect();
        clusters.push(joined);
    }
    clusters
}

/// `needle` as it stands in a text that holds nothing else.
pub fn alone(needle: &str, position: Position, separator: char) -> String {
    match position {
        Position::Start => format!("{needle}{separator}"),
        Position::End => format!("{separator}{needle}"),
        Position::Anywhere => format!("{separator}{needle}{separator}"),
    }
}

pub const EVERYWHERE: [Position; 3] = [Position::Start, Position::End, Position::Anywhere];
