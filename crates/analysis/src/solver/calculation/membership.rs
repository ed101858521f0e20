//! Tests of an address against ranges, and of a field against another field's list. Each is a variable of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv6Addr;

use model::{FieldId, IpRanges, Items, Op, Operand, Predicate, Scalar, Test};
use serde_json::Value;

use super::membership_vars::{Membership, Memberships, Question};
use crate::solver::cube::Assignment;
use crate::solver::domain::ValuePartition;
use crate::solver::sat::{OFF, ON};
use crate::solver::{Class, Cube, FieldView, Formula, Set, Solver, Truths, Var};

/// The class of an address test for a text that is no address.
pub const NO_ADDRESS: Class = 2;

/// Addresses that are set aside for documentation.
const EXAMPLE_ADDRESSES: [&str; 2] = ["192.0.2.1", "198.51.100.1"];

impl Solver {
    /// The test that holds where `var` is on, if it is about an address or about another field's list.
    pub fn derived_test(&self, var: Var) -> Option<&Test> {
        self.calculations.memberships.tests.get(&var).map(|(.., test)| test)
    }

    /// Where the answer to a test of one of the solver's sources is yes and no, given that its fields have values.
    pub(in crate::solver) fn membership(&self, view: FieldView, predicate: &Predicate, other: FieldView) -> Truths {
        let found = Membership::new(view, predicate, other)
            .and_then(|(membership, kept)| Some((*self.calculations.memberships.vars.get(&membership)?, kept)));
        let (var, kept) = found.expect("the test is one of the solver's sources");
        let truths = Truths { yes: self.is_on(var), no: self.logic.is_in(var, &Set::one(OFF)) };
        if kept { truths } else { !truths }
    }

    pub(super) fn add_memberships(&mut self, memberships: &[(Membership, &Predicate)]) {
        let mut edges = BTreeMap::<Var, BTreeSet<u128>>::new();
        for (membership, _) in memberships {
            if let Question::InRanges(spans) = &membership.question {
                let ends = spans.iter().flat_map(|&(first, last)| [0, first, last.wrapping_add(1)]);
                edges.entry(membership.view.var).or_insert_with(|| [0].into()).extend(ends);
            }
        }
        for (path, starts) in edges {
            let var = self.hidden_variable(starts.len() + 1);
            let starts = Vec::from_iter(starts);
            let texts = self.single_texts(path).into_iter();
            let known = texts
                .map(|(is, text)| self.logic.implies(is, self.logic.is_in(var, &Set::one(stretch(&starts, &text)))));
            let axiom = self.logic.all(known);
            self.axioms.insert(var, axiom);
            self.calculations.memberships.stretches.insert(path, (var, starts));
        }
        for (membership, predicate) in memberships {
            if !self.calculations.memberships.vars.contains_key(membership) {
                let var =
                    self.hidden_variable(if matches!(membership.question, Question::InRanges(_)) { 3 } else { 2 });
                self.axioms.insert(var, self.membership_axiom(membership, var));
                let (predicate, test) = self.spelled_out(membership, predicate);
                self.calculations.memberships.vars.insert(membership.clone(), var);
                self.calculations.memberships.tests.insert(var, (membership.clone(), predicate, test));
            }
        }
    }

    fn spelled_out(&self, membership: &Membership, written: &Predicate) -> (Predicate, Test) {
        let Membership { view, other, ignore_case, .. } = *membership;
        let [field, list] = [view, other].map(|view| self.reader(view).field.path().to_owned());
        let items = |question| Predicate::ItemsOther { question, other: FieldId::NOW, ignore_case };
        let (predicate, op) = match membership.question {
            Question::InRanges(_) => (written.clone(), Op::InIpRange),
            Question::InList => (Predicate::InOther { negated: false, other: FieldId::NOW, ignore_case }, Op::OneOf),
            Question::HasAny => (items(Items::HasAny), Op::HasAny),
            Question::HasAll => (items(Items::HasAll), Op::HasAll),
        };
        let operand = match written {
            Predicate::InIpRange(ranges) => match &ranges.values.list {
                Some(name) => Operand::List(name.clone()),
                None => Operand::Value(ranges.values.items.iter().map(Scalar::to_json).collect()),
            },
            _ => Operand::Other(list),
        };
        (predicate, Test { field, op, operand: Some(operand) })
    }

    fn membership_axiom(&self, Membership { view, other, question, ignore_case }: &Membership, var: Var) -> Formula {
        let logic = &self.logic;
        let on = self.is_on(var);
        let has_any = |view: &FieldView| {
            let items = self.paths[view.var].items.as_ref();
            items.map_or(Formula::FALSE, |items| self.has_item(items, &items.domain.readable()))
        };
        let facts = match question {
            Question::InRanges(spans) => {
                let (path, starts) = &self.calculations.memberships.stretches[&view.var];
                let class = |address: u128| starts.partition_point(|&start| start <= address) as Class;
                let inside = Set::from_ranges(spans.iter().map(|&(first, last)| class(first)..class(last) + 1));
                let is_no_address =
                    logic.iff(logic.is_in(var, &Set::one(NO_ADDRESS)), logic.is_in(*path, &Set::one(0)));
                return logic.all([logic.iff(on, logic.is_in(*path, &inside)), is_no_address]);
            }
            Question::InList => {
                let items = self.paths[other.var].items.as_ref();
                let heeds_case = |partition: &ValuePartition| !partition.folds && !partition.mixed_case;
                let items = items.filter(|it| {
                    !ignore_case && heeds_case(&it.domain.partition) && heeds_case(&self.domain(view.var).partition)
                });
                let named = items.into_iter().flat_map(|items| {
                    self.single_texts(view.var).into_iter().map(move |(is, text)| {
                        let class = items.domain.classify(Some(&text.into()));
                        let has = self.has_item(items, &Set::one(class));
                        let is_alone = items.domain.closed.contains(class) && items.domain.cell(class).count == 1;
                        logic.implies(is, if is_alone { logic.iff(on, has) } else { logic.implies(on, has) })
                    })
                });
                logic.all(named.chain([logic.implies(on, has_any(other))]))
            }
            Question::HasAny => logic.implies(on, logic.all([has_any(view), has_any(other)])),
            Question::HasAll if view == other => on,
            Question::HasAll => logic.if_else(has_any(other), logic.implies(on, has_any(view)), on),
        };
        logic.implies(logic.all([view, other].map(|view| logic.is_in(view.var, self.readable(*view)))), facts)
    }

    /// Changes addresses and lists so that the tests are likely to come out as `cube` says.
    pub(super) fn meet_memberships(&self, cube: &Cube, values: &mut Assignment) {
        let Memberships { tests, stretches, .. } = &self.calculations.memberships;
        for (&path, (var, starts)) in stretches {
            let (Some(wanted), Some(Some(Value::String(text)))) = (cube.get(*var), values.get(&path)) else { continue };
            let firsts = wanted.iter().filter_map(|class| starts.get(class.checked_sub(1)? as usize));
            let firsts = firsts.flat_map(|&start| [start.saturating_add(1), start]).take(64);
            let texts = [text.clone()].into_iter().chain(EXAMPLE_ADDRESSES.map(String::from));
            let texts = texts.chain(firsts.map(|address| Ipv6Addr::from(address).to_canonical().to_string()));
            let mut fitting = texts.filter(|text| wanted.contains(stretch(starts, text))).map(Value::from);
            if let Some(address) = fitting.find(|address| self.allows_value(cube, path, address)) {
                values.insert(path, Some(address));
            }
        }
        for (&var, (Membership { view, other, question, .. }, ..)) in tests {
            let Some(is_on) = cube.get(var).map(|classes| classes.contains(ON)) else { continue };
            let entries = |view: &FieldView| match values.get(&view.var) {
                Some(Some(Value::Array(entries))) => entries.clone(),
                Some(Some(text @ Value::String(_))) => vec![text.clone()],
                _ => Vec::new(),
            };
            let (mut ours, mut theirs) = (entries(view), entries(other));
            match (question, is_on) {
                (Question::InRanges(_), _) => continue,
                (Question::InList, true) => add_missing(&mut theirs, &ours),
                (Question::HasAll, true) => add_missing(&mut ours, &theirs),
                (Question::HasAny, true) => {
                    let shared = [ours.first().or(theirs.first()).cloned().unwrap_or_else(|| "example".into())];
                    [&mut ours, &mut theirs].into_iter().for_each(|list| add_missing(list, &shared));
                }
                (Question::HasAll, false) if theirs.iter().any(|entry| !ours.contains(entry)) => {}
                (Question::HasAll, false) => theirs.push(format!("example {}", var % 100).into()),
                (_, false) => theirs.retain(|entry| !ours.contains(entry)),
            }
            for (view, list) in [(view, ours), (other, theirs)] {
                if let Some(Some(Value::Array(entries))) = values.get_mut(&view.var) {
                    *entries = list;
                }
            }
        }
    }
}

fn add_missing(list: &mut Vec<Value>, entries: &[Value]) {
    let missing: Vec<_> = entries.iter().filter(|entry| !list.contains(entry)).cloned().collect();
    list.extend(missing);
}

/// The class of the stretch of addresses that `text` lies in.
fn stretch(starts: &[u128], text: &str) -> Class {
    IpRanges::address(text).map_or(0, |address| starts.partition_point(|&start| start <= address) as Class)
}
