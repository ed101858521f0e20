//! Two versions of a policy laid over each other, so that a reviewer sees each edit in its place.

pub(crate) mod align;
mod calculated;
mod guarantees;
mod lists;
mod pair;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use messages::{Message, count, msg};
use serde_json::Value;

use self::align::{align, pairs, written};
pub use self::calculated::{RowChange, TableChange, ValueChange, named_terms, row_uses_list, term_uses_list, terms};
pub use self::guarantees::GuaranteeChange;
use self::guarantees::Surroundings;
pub use self::lists::ListChange;
pub use self::pair::{Mark, Pair};
pub use self::settings::{Setting, field_settings, field_settings_among, outputs, rate_limits, request_values, values};
use crate::meaning::{Condition, Field, Policy, Rule, TestCase};

#[derive(Clone, Debug, PartialEq)]
pub struct RuleChange {
    pub rule: Pair<Arc<Rule>>,
    /// The number on its card.
    pub number: Pair<usize>,
    /// Another id alone is no edit: importing a table again numbers all its rows anew.
    pub mark: Mark,
    pub moved: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Redline {
    pub policy: Pair<Policy>,
    /// Only those that differ, or for a new policy all that it has.
    pub settings: Vec<Setting>,
    /// Only those that differ.
    pub fields: Vec<Pair<Field>>,
    /// Only those that differ.
    pub lists: Vec<ListChange>,
    pub values: Vec<ValueChange>,
    pub rules: Vec<RuleChange>,
    pub guarantees: Vec<GuaranteeChange>,
    /// With each test's place in its own version.
    pub tests: Vec<(Pair<Arc<TestCase>>, Pair<usize>)>,
}

impl Redline {
    pub fn new(policy: Pair<Policy>) -> Self {
        let sides = policy.as_ref();
        let (old, new) = sides.map(|policy| &policy.fields[..]).sides();
        let mut fields = pairs(old, new, &[&|field| Some(field.path.clone())]);
        let values = calculated::value_changes(sides, &fields);
        fields.retain(|field| field.mark() != Mark::Same);
        let lists = lists::list_changes(sides);
        let rules = rule_changes(sides.map(|policy| &policy.rules[..]));

        let (old, new) = sides.map(|policy| &policy.guarantees[..]).sides();
        let guarantees = pairs(old, new, &[&|guarantee| Some(guarantee.id.clone())]).into_iter();
        let edited = Surroundings { before: sides.before, fields: &fields, lists: &lists, values: &values };
        let guarantees = guarantees.map(|guarantee| GuaranteeChange::new(guarantee, &edited)).collect();

        let (old, new) = sides.map(|policy| &policy.tests[..]).sides();
        let tests = align(old, new, &[&written, &|test| Some(test.name.clone()), &|test| written(&test.input)]);
        let tests = tests.into_iter().map(|(places, _)| (places.pick(old, new), places)).collect();
        let renamed = rules.iter().filter(|change| change.rule.as_ref().map(|rule| &rule.id).mark() == Mark::Edited);
        let settings = settings::policy_settings(sides, renamed.count());
        Self { settings, fields, lists, values, rules, guarantees, tests, policy }
    }

    /// The fields whose labels and types each side's conditions are read with.
    pub fn vocabulary(&self) -> Pair<&[Field]> {
        self.policy.as_ref().map(|policy| &policy.fields[..])
    }

    /// "1 edited, 1 added, 2 unchanged".
    pub fn tally(&self) -> Message {
        let how_many = |is: fn(&RuleChange) -> bool| {
            Some(self.rules.iter().filter(|rule| is(rule)).count()).filter(|found| *found > 0).map(count)
        };
        let counts = [
            how_many(|rule| rule.mark == Mark::Edited).map(|rules| msg!("tally-edited", count = rules)),
            how_many(|rule| rule.mark == Mark::Added).map(|rules| msg!("tally-added", count = rules)),
            how_many(|rule| rule.mark == Mark::Removed).map(|rules| msg!("tally-removed", count = rules)),
            how_many(|rule| rule.moved).map(|rules| msg!("tally-moved", count = rules)),
            how_many(|rule| !rule.is_changed()).map(|rules| msg!("tally-unchanged", count = rules)),
        ];
        Message::list(counts.into_iter().flatten())
    }
}

impl RuleChange {
    pub fn is_changed(&self) -> bool {
        self.moved || self.mark != Mark::Same
    }

    /// Its id as it is, or else as it last was.
    pub fn id(&self) -> &str {
        self.rule.as_ref().latest().map_or("", |rule| &rule.id)
    }
}

/// Counterparts among the members of an old and a new group. A pair with both sides is two groups, two tests on one
/// field, or two equal conditions.
pub fn members<'a>(before: &[&'a Condition], after: &[&'a Condition]) -> Vec<Pair<&'a Condition>> {
    let alike = |condition: &&Condition| match condition {
        Condition::Test(test) => written(&(&test.field, test.op)),
        group => written(&(group.group()?.0 as u8)),
    };
    let related = |condition: &&Condition| match condition {
        Condition::Test(test) => written(&test.field),
        group => group.group().map(|_| String::new()),
    };
    pairs(before, after, &[&written, &alike, &related])
}

/// Each item of an old or a new array of alternatives, with its counterpart.
pub fn items(before: &[Value], after: &[Value]) -> Vec<Pair<Value>> {
    pairs(before, after, &[&written])
}

fn rule_changes(rules: Pair<&[Arc<Rule>]>) -> Vec<RuleChange> {
    let (old, new) = rules.sides();
    let meaning = |rule: &Arc<Rule>| written(&(rule.when.normalized(), &rule.then));
    let change = |(places, moved): (Pair<usize>, bool)| {
        let rule = places.pick(old, new);
        let when = rule.as_ref().map(|rule| &rule.when).unless_equivalent();
        let mark = rule.as_ref().map(|rule| (&rule.name, &rule.description, &rule.then)).zip(when).mark();
        RuleChange { rule, number: places.map(|place| place + 1), mark, moved }
    };
    align(old, new, &[&written, &meaning, &|rule| Some(rule.id.clone())]).into_iter().map(change).collect()
}
