//! Rejecting where the engine fails.
//!
//! A policy works out only what it needs, and an engine everything. So what the engine cannot do without is checked
//! first, unless every rule would reject without it anyway.

use std::collections::{BTreeMap, BTreeSet};

use messages::{Message, msg};
use model::{Condition, Field, FieldType, Function, Op, Outcome, Rule, TableMatch, Term, Then};

use super::builder::{Builder, NOTHING, Need};
use super::terms::branch;
use crate::import::logic::{and, missing, not, or, present};

/// The path of the value that a scope tests to have other values checked.
pub const CAN_BE_READ: &str = "values_can_be_read";

/// The fields without which something has no value: each with `true` if it must be there, or `false` if only readable.
type Demands = BTreeSet<(String, bool)>;

impl Builder {
    /// The rules to put before `rules`, and the scope.
    pub fn checks(&mut self, rules: &[Rule]) -> (Vec<Rule>, Condition) {
        let mut of_fields = BTreeMap::new();
        for field in &self.values {
            let demands = self.of_definition(field, &of_fields);
            of_fields.insert(field.path.clone(), demands);
        }
        let mut tested = Demands::new();
        let mut demands = Vec::new();
        for rule in rules {
            tested.extend(of_condition(&rule.when, &of_fields));
            demands.push(rule.then.terms().flat_map(|term| of_term(term, &of_fields)).chain(tested.clone()).collect());
        }

        for need in self.required.extract_if(.., |need| need.path == NOTHING).collect::<Vec<_>>() {
            self.fault(need.when, msg!("model-rule-faults"));
        }
        let is_zen = !self.is_feel();
        let required = self.open(self.required.iter().filter(|_| is_zen), true, rules, &demands);
        let is_required = |path: &str| required.iter().any(|need| need.path == path && need.when == Condition::ALWAYS);
        let is_constant = |path: &str| self.facts.get(path).is_some_and(|facts| facts.constants.is_some());
        let readable = self.readable.iter().filter(|need| !is_required(&need.path) && !is_constant(&need.path));
        let readable = self.open(readable, false, rules, &demands);

        let rejects = |name: &Message, when, then| Rule { name: Some(name.text()), when, then, ..Rule::default() };
        let mut checks = Vec::new();
        if !required.is_empty() {
            // These have no value when the rule applies, so the answer names the values that are missing.
            let term = |need: &Need| match self.domain(&need.path).map(|field| field.kind) {
                Some(FieldType::Items) => Term::Length(need.path.clone()),
                _ => Term::field(&need.path),
            };
            let formulas = [("needed".into(), Term::Call(Function::Array, required.iter().map(term).collect()))].into();
            let when = or(required.iter().map(Need::is_unmet));
            checks.push(rejects(&msg!("model-rule-missing"), when, Then { formulas, ..Outcome::Reject.into() }));
        }
        if !self.faults.is_empty() {
            let name = if let [(_, only)] = &self.faults[..] { only.clone() } else { msg!("model-rule-faults") };
            let names: BTreeSet<_> = self.faults.iter().map(|(_, name)| name.text()).collect();
            let description = (self.faults.len() > 1).then(|| Vec::from_iter(names).join("\n"));
            let when = or(self.faults.iter().map(|(condition, _)| condition.clone()));
            checks.push(Rule { description, ..rejects(&name, when, Outcome::Reject.into()) });
        }
        if readable.is_empty() {
            return (checks, Condition::ALWAYS);
        }
        // A test on a value that cannot be read is unknown, whatever it asks.
        let can_be_read = |need: Need| match self.may_be_missing(&need.path) || !self.facts.contains_key(&need.path) {
            true => or([not(need.when), present(&need.path), missing(&need.path)]),
            false => or([not(need.when), present(&need.path)]),
        };
        let formula = branch(and(readable.into_iter().map(can_be_read)), Term::constant(true), Term::constant(false));
        let label = Some(msg!("model-label-readable").text());
        self.values.push(Field { label, formula: Some(formula), ..Field::new(CAN_BE_READ, FieldType::Boolean) });
        (checks, Condition::test(CAN_BE_READ, Op::Is, true))
    }

    /// The `needs` that some rule does not see to, one for each path.
    fn open<'a>(
        &self,
        needs: impl Iterator<Item = &'a Need>,
        is_required: bool,
        rules: &[Rule],
        demands: &[Demands],
    ) -> Vec<Need> {
        /// A value that is needed in more cases than this is always asked for.
        const CASES: usize = 8;
        const RULES: usize = 32;
        let mut by_path = BTreeMap::<&str, Vec<Condition>>::new();
        for need in needs {
            let cases = by_path.entry(&need.path).or_default();
            if !cases.contains(&need.when) && cases.len() <= CASES {
                cases.push(need.when.clone());
            }
        }
        let open = by_path.into_iter().filter_map(|(path, cases)| {
            let fails = |when: &Condition| !is_required || self.is_possible(&and([when.clone(), missing(path)]));
            let when = if cases.len() > CASES { Condition::ALWAYS } else { or(cases.into_iter().filter(fails)) };
            let is_unseen = |(at, rule): (usize, &Rule)| {
                let is_seen = [true, is_required].iter().any(|&how| demands[at].contains(&(path.into(), how)));
                let earlier = rules[..at.min(RULES)].iter().map(|rule| not(rule.when.clone()));
                !is_seen && self.is_possible(&and(earlier.chain([when.clone(), rule.when.clone()])))
            };
            rules.iter().enumerate().any(is_unseen).then(|| Need { when: when.clone(), path: path.into() })
        });
        open.collect()
    }

    fn of_definition(&self, field: &Field, known: &BTreeMap<String, Demands>) -> Demands {
        let Some(table) = self.tables.iter().find(|table| Some(&table.id) == field.table.as_ref()) else {
            return field.formula.iter().flat_map(|term| of_term(term, known)).collect();
        };
        let is_first = table.mode == TableMatch::First;
        let tested = table.rules.iter().take(if is_first { 1 } else { usize::MAX });
        let facts = &self.facts[&field.path];
        let set = facts.terms.iter().filter(|_| is_first && !facts.is_optional).map(|term| of_term(term, known));
        tested.flat_map(|row| of_condition(&row.when, known)).chain(common(set)).collect()
    }
}

fn common(cases: impl Iterator<Item = Demands>) -> Demands {
    cases.reduce(|one, other| &one & &other).unwrap_or_default()
}

fn of_field(path: &str, is_required: bool, known: &BTreeMap<String, Demands>) -> Demands {
    known.get(path).into_iter().flatten().cloned().chain([(path.into(), is_required)]).collect()
}

/// A group may be settled by any of its tests, so only what they all read counts.
fn of_condition(condition: &Condition, known: &BTreeMap<String, Demands>) -> Demands {
    let of_test =
        |test: &model::Test| test.paths().flat_map(|path| of_field(path, !test.op.is_presence(), known)).collect();
    common(condition.tests().into_iter().map(of_test))
}

fn of_term(term: &Term, known: &BTreeMap<String, Demands>) -> Demands {
    let parts = || term.parts().into_iter().map(|part| of_term(part, known));
    match term {
        Term::Optional(path) => of_field(path, false, known),
        Term::Call(Function::FirstPresent, parts) => {
            parts.iter().take(1).flat_map(Term::paths).flat_map(|path| of_field(path, false, known)).collect()
        }
        Term::When { when, otherwise: None, .. } => of_condition(when, known),
        Term::If { when, .. } | Term::When { when, .. } => &of_condition(when, known) | &common(parts()),
        Term::Over { items, .. } | Term::Each { items, .. } => of_field(items, true, known),
        Term::Field(_) | Term::Length(_) | Term::Elapsed { .. } => {
            term.paths().into_iter().flat_map(|path| of_field(path, true, known)).collect()
        }
        _ => parts().flatten().collect(),
    }
}
