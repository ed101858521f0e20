//! Variables for what the class of a value leaves open: the items of a list, the needles in a text, and how two fields
//! compare. Giving each combination a class would take exponentially many.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use jiff::Timestamp;
use model::{Comparison, CompiledField, Field, FieldType, Position, Predicate, Scalar};
use serde_json::Value;

use super::domain::{ABSENT, Domain, JUNK, Mark, MarkId, Usage};
use super::sat::{OFF, ON};
use super::{Class, Formula, Lens, Set, Solver, Unsettled, Var};

/// The most fields that a pool can put in every order.
const RELATED: usize = 4;

#[derive(Clone, Copy)]
pub enum Aspect {
    /// On when the list at this path has an item of this class.
    Item(Var, Class),
    /// On when the text at this path satisfies this search.
    Search(Var, MarkId),
    Relation(Relation),
}

/// How two readings compare. Its classes are less, equal and greater, or without an order, different and equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relation {
    pub left: Lens,
    pub right: Lens,
    pub ignore_case: bool,
}

pub struct Path {
    pub domain: Domain,
    pub items: Option<ItemDomain>,
    pub searches: BTreeMap<MarkId, Var>,
    /// For building a text, if it has searches.
    pub separator: char,
    /// If it is compared with another field.
    pub pool: Option<Rc<Pool>>,
    /// Another path runs through it.
    pub is_outer: bool,
}

/// The classes of a list's items. Its views are numbered like those of the list.
pub struct ItemDomain {
    pub domain: Domain,
    /// A segment tree over the classes: each node says that the list has an item of a class below it.
    tree: Vec<Formula>,
}

/// Values for fields that are compared with each other.
pub struct Pool {
    pub values: Vec<Value>,
    /// For up to this many fields, whatever order they can have, they can have with these values.
    pub complete_for: usize,
}

impl Relation {
    pub fn new(one: Lens, other: Lens, ignore_case: bool) -> Self {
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
            let domain = Domain::new(Usage { fields: usage.fields.iter().map(item).collect(), tests }, 1, now)?;
            Ok(ItemDomain { domain, tree: Vec::new() })
        });
        let (items, domain) = (items.transpose()?, Domain::new(usage, 1, now)?);
        Ok(Self { domain, items, searches: BTreeMap::new(), separator: ' ', pool, is_outer: false })
    }
}

/// For each path, the pool that it shares with all that it is compared with, directly or not.
pub fn pools(
    usages: &IndexMap<&str, Usage>,
    relations: &[Relation],
    now: Timestamp,
) -> Result<Vec<Option<Rc<Pool>>>, Unsettled> {
    let mut pools = vec![None; usages.len()];
    for cluster in clusters(relations.iter().copied()) {
        let mut joint = Usage::default();
        for usage in cluster.iter().map(|&var| &usages[var]) {
            let views: Vec<_> = usage.fields.iter().map(|field| joint.declare(field)).collect();
            joint.tests.extend(usage.tests.iter().map(|&(view, test)| (views[view], test)));
        }
        let related = cluster.len().min(RELATED);
        let domain = Domain::new(joint, related, now)?;
        let sorter = &domain.sorter;
        let keeps_order = |mark: &Mark| match mark {
            Mark::Whole | Mark::Spelled(_) => true,
            Mark::Among(_) => sorter.families.contains(&FieldType::Text),
            Mark::Family(_) | Mark::Search { .. } | Mark::During(_) => false,
        };
        let complete_for = match sorter.marks.iter().all(keeps_order) {
            false => 0,
            true if sorter.mixed_case => 1,
            true => related,
        };
        let ranked = domain.ranked(domain.readable().iter());
        let values = ranked.into_iter().flat_map(|class| domain.cell(class).values.clone()).collect();
        let pool = Rc::new(Pool { values, complete_for });
        cluster.into_iter().for_each(|var| pools[var] = Some(pool.clone()));
    }
    Ok(pools)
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

impl Solver {
    /// `None` for the variable of a path.
    pub(super) fn aspect(&self, var: Var) -> Option<Aspect> {
        var.checked_sub(self.paths.len()).map(|index| self.aspects[index])
    }

    /// The paths whose values settle `var`.
    pub fn owners(&self, var: Var) -> [Var; 2] {
        match self.aspect(var) {
            None => [var; 2],
            Some(Aspect::Item(path, _) | Aspect::Search(path, _)) => [path; 2],
            Some(Aspect::Relation(relation)) => [relation.left.var, relation.right.var],
        }
    }

    fn add_aspect(&mut self, aspect: Aspect, classes: Class) -> Var {
        self.aspects.push(aspect);
        self.logic.variable(Set::range(0..classes))
    }

    pub(super) fn is_on(&self, var: Var) -> Formula {
        self.logic.is_in(var, &Set::one(ON))
    }

    pub(super) fn add_aspects(&mut self, relations: Vec<Relation>) {
        for var in 0..self.paths.len() {
            self.add_items(var);
            self.add_searches(var);
            self.add_nesting(var);
        }
        for relation in relations {
            if !self.relations.contains_key(&relation) {
                let var = self.add_aspect(Aspect::Relation(relation), if self.is_ordered(relation) { 3 } else { 2 });
                self.relations.insert(relation, var);
            }
        }
    }

    fn add_items(&mut self, var: Var) {
        let Some(mut items) = self.paths[var].items.take() else { return };
        let count = items.domain.cells.len();
        items.tree = vec![Formula::FALSE; 2 * count];
        for class in items.domain.readable().iter() {
            let item = self.add_aspect(Aspect::Item(var, class), 2);
            items.tree[count + class as usize] = self.is_on(item);
        }
        for node in (1..count).rev() {
            items.tree[node] = self.logic.any([items.tree[2 * node], items.tree[2 * node + 1]]);
        }
        self.paths[var].items = Some(items);
    }

    /// The list has an item of one of these classes.
    pub(super) fn has_item(&self, items: &ItemDomain, classes: &Set) -> Formula {
        let (count, mut nodes) = (items.domain.cells.len(), Vec::new());
        for range in classes.ranges() {
            let (mut first, mut end) = (count + range.start as usize, count + range.end as usize);
            while first < end {
                nodes.extend((first % 2 == 1).then(|| items.tree[first]));
                nodes.extend((end % 2 == 1).then(|| items.tree[end - 1]));
                (first, end) = (first.div_ceil(2), end / 2);
            }
        }
        self.logic.any(nodes)
    }

    fn add_searches(&mut self, var: Var) {
        let sorter = &self.domain(var).sorter;
        let loose: Vec<_> = (0..sorter.marks.len()).filter(|&mark| sorter.is_loose(mark)).collect();
        if loose.is_empty() {
            return;
        }
        self.paths[var].separator = sorter.separator();
        for &mark in &loose {
            let search = self.add_aspect(Aspect::Search(var, mark), 2);
            self.paths[var].searches.insert(mark, search);
        }
        for mark in loose {
            self.axioms.insert(self.paths[var].searches[&mark], self.search_axiom(var, mark));
        }
    }

    /// A search is on where the class says so and off where it says otherwise. When it is on, the text holds one of its
    /// needles, so the searches that this needle satisfies are on too.
    fn search_axiom(&self, var: Var, mark: MarkId) -> Formula {
        let (Path { domain, searches, separator, .. }, logic) = (&self.paths[var], &self.logic);
        let Mark::Search { position, needles, folds } = &domain.sorter.marks[mark] else { return Formula::TRUE };
        // A needle that ignores case says nothing about the searches that heed it.
        let follows =
            |other: &MarkId| !folds || matches!(domain.sorter.marks[*other], Mark::Search { folds: true, .. });
        let implied = needles.items.iter().filter_map(Scalar::as_text).map(|needle| {
            let found = domain.sorter.found(&alone(needle, *position, *separator), &EVERYWHERE);
            found.iter().filter(|other| follows(other)).filter_map(|other| searches.get(other)).copied().collect()
        });
        let implied: BTreeSet<BTreeSet<Var>> = implied.collect();
        let ways = implied.into_iter().map(|others| logic.all(others.into_iter().map(|other| self.is_on(other))));
        let (on, marked) = (self.is_on(searches[&mark]), &domain.marked[mark]);
        let possible = logic.all([!logic.is_in(var, &domain.closed.minus(marked)), logic.any(ways)]);
        logic.all([logic.any([on, !logic.is_in(var, marked)]), logic.any([!on, possible])])
    }

    /// Where an outer value is absent so is the inner, and where it is anything but an object the inner is unreadable.
    ///
    /// A value on the way that is no field's needs no such care: if it is not an object, all the fields beneath it are
    /// unreadable, as they are when each holds junk of its own.
    fn add_nesting(&mut self, inner: Var) {
        let name = self.domain(inner).views[0].field.path();
        let outers: Vec<_> = name.match_indices('.').filter_map(|(end, _)| self.var(&name[..end])).collect();
        for outer in outers {
            self.paths[outer].is_outer = true;
            let logic = &self.logic;
            let is = |var, class| logic.is_in(var, &Set::one(class));
            let absent = logic.any([!is(outer, ABSENT), is(inner, ABSENT)]);
            let blocked = logic.any([is(outer, ABSENT), is(outer, JUNK), is(inner, JUNK)]);
            for var in [outer, inner] {
                let axiom = self.axioms.entry(var).or_insert(Formula::TRUE);
                *axiom = logic.all([*axiom, absent, blocked]);
            }
        }
    }

    fn is_ordered(&self, relation: Relation) -> bool {
        self.view(relation.left).field.kind().is_ordered()
    }

    /// The classes of a relation in which its left side, or with `swapped` its right, compares so with the other.
    pub(super) fn orderings(comparison: Comparison, swapped: bool) -> Set {
        let ordering = |class: Class| if swapped { ON.cmp(&class) } else { class.cmp(&ON) };
        (OFF..3).filter(|&class| comparison.holds(ordering(class))).collect()
    }

    /// The comparison of its left side with its right that holds in just these classes of a relation.
    pub(super) fn comparison(&self, var: Var, classes: &Set) -> Option<Comparison> {
        use Comparison::*;
        let fits =
            |comparison: &Comparison| Self::orderings(*comparison, false).and(self.logic.universe(var)) == *classes;
        [Equal, NotEqual, Less, AtMost, More, AtLeast].into_iter().find(fits)
    }

    /// The value that `lens` reads is greater than every field that it is compared with.
    pub fn exceeds_others(&self, lens: Lens) -> Formula {
        let greater = self.aspects.iter().zip(self.paths.len()..).filter_map(|(aspect, var)| match aspect {
            Aspect::Relation(Relation { left, right, .. }) if (*left == lens) != (*right == lens) => {
                Some(self.logic.is_in(var, &Self::orderings(Comparison::More, *right == lens)))
            }
            _ => None,
        });
        self.logic.all(greater)
    }
}
