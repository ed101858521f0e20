//! A whole document as sentences, for reading on paper.

use messages::{Message, count, msg};
use serde::{Deserialize, Serialize};

use super::conditions::condition;
use super::fields::describe_field;
use super::numbers::Digits;
use super::policy::{rule_with_message, then_with_message};
use super::values::{labelled, with_note};
use super::{machine, policy, tables, values};
use crate::meaning::catalog::Action;
use crate::meaning::machine::SavedRun;
use crate::meaning::{Catalog, Condition, Document, FieldType, Machine, Policy};

/// A longer list is cut short, and says so.
const LIST_ENTRIES: usize = 500;

/// A heading, with its sentences in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub heading: Message,
    pub lines: Vec<Message>,
    /// The order of the lines decides, so people refer to them by number.
    pub numbered: bool,
}

impl Section {
    pub fn new(heading: Message, lines: Vec<Message>) -> Self {
        Self { heading, lines, numbered: false }
    }

    fn numbered(heading: Message, lines: Vec<Message>) -> Self {
        Self { heading, lines, numbered: true }
    }
}

impl Document {
    /// The sections that have anything in them.
    pub fn in_words(&self) -> Vec<Section> {
        let mut sections = match self {
            Self::Policy(policy) => policy_sections(policy),
            Self::Machine(machine) => machine_sections(machine),
            Self::Catalog(catalog) => catalog_sections(catalog),
        };
        let fields = self.fields().iter().filter(|field| !field.is_inline());
        let fields =
            fields.map(|field| describe_field(field, self.fields()).fold(Message::verbatim(&field.path), followed_by));
        let lists = self.lists().iter().map(|(name, entries)| {
            // A named list holds values to look up, and never amounts.
            let shown = entries
                .iter()
                .take(LIST_ENTRIES)
                .map(|entry| values::value_with(entry, FieldType::Text, Digits::Plain));
            let more =
                (entries.len() > LIST_ENTRIES).then(|| msg!("and-more", count = count(entries.len() - LIST_ENTRIES)));
            labelled(name, Message::clauses(shown.chain(more)))
        });
        sections.push(Section::new(msg!("heading-fields"), fields.collect()));
        sections.push(Section::new(msg!("heading-lists"), lists.collect()));
        sections.retain(|section| !section.lines.is_empty());
        sections
    }
}

fn policy_sections(policy: &Policy) -> Vec<Section> {
    let fields = &policy.fields;
    let scope = if policy.scope == Condition::ALWAYS {
        msg!("policy-applies-always")
    } else {
        msg!("policy-applies-when", condition = condition(&policy.scope, fields))
    };
    let frame = [
        policy.description.as_ref().map(Message::verbatim),
        Some(scope),
        Some(msg!("policy-priority", priority = policy.priority)),
        policy.valid_from.as_ref().map(|from| msg!("policy-valid-from", time = from)),
        policy.valid_until.as_ref().map(|until| msg!("policy-valid-until", time = until)),
        policy.limits_in_words().map(|limits| msg!("policy-limits", limits = limits)),
    ];
    let rules = policy.rules.iter().map(|rule| named(rule.title(), rule_with_message(rule, fields)));
    let otherwise =
        policy.otherwise.as_ref().map_or_else(|| msg!("policy-abstains"), |then| then_with_message(then, fields));
    let guarantees = policy.guarantees.iter().map(|it| named(it.name.as_deref(), policy::guarantee(it, fields)));
    let tests = policy.tests.iter().map(|test| {
        let request = policy::request(&test.input, fields);
        msg!("policy-test", name = &test.name, request = request, outcome = test.expect.participle())
    });
    let frame = Section::new(msg!("heading-scope"), frame.into_iter().flatten().collect());
    let tables = policy.tables.iter().map(|table| {
        let rows = table.rules.iter().map(|row| named(row.name.as_deref(), tables::row(table, row, fields)));
        let otherwise = tables::settings(table, &table.otherwise, fields);
        let otherwise = (!table.otherwise.is_empty()).then(|| msg!("row-otherwise", settings = otherwise));
        let heading = msg!("heading-table", name = tables::table_name(table, fields), mode = tables::mode_name(table));
        Section::numbered(heading, rows.chain(otherwise).collect())
    });
    let rest = [
        Section::numbered(msg!("heading-rules"), rules.collect()),
        Section::new(msg!("heading-otherwise"), vec![otherwise]),
        Section::new(msg!("heading-guarantees"), guarantees.collect()),
        Section::new(msg!("heading-tests"), tests.collect()),
    ];
    std::iter::once(frame).chain(tables).chain(rest).collect()
}

fn catalog_sections(catalog: &Catalog) -> Vec<Section> {
    let said = |action: &Action| {
        let Action { id, parameters, preconditions, risk_level, .. } = action;
        let listed = parameters.properties.keys().filter_map(|name| Some(with_note(name, parameters.describe(name)?)));
        let takes: Vec<_> = listed.chain(parameters.takes_others.then(|| msg!("action-other-parameters"))).collect();
        let takes = if takes.is_empty() {
            msg!("action-takes-nothing")
        } else {
            msg!("action-takes", parameters = Message::and(takes))
        };
        let needs = (*preconditions != Condition::ALWAYS)
            .then(|| msg!("action-needs", condition = condition(preconditions, &catalog.fields)));
        let summary = msg!("action-summary", action = id, risk = risk_level.label(), roles = action.who());
        [takes].into_iter().chain(needs).fold(summary, followed_by)
    };
    let lines = catalog.actions.iter().map(said).chain([msg!("action-others-rejected")]);
    vec![Section::new(msg!("heading-actions"), lines.collect())]
}

fn machine_sections(machine: &Machine) -> Vec<Section> {
    let test = |test: &SavedRun| {
        let steps = test
            .steps
            .iter()
            .map(|step| msg!("test-step", event = &step.send.event, state = machine.state_name(&step.expect)));
        // Rendering recurses into nested messages, so a long test is one flat series and not a chain of pairs.
        let steps =
            steps.enumerate().map(|(index, step)| if index == 0 { step } else { msg!("test-next-step", step = step) });
        labelled(&test.name, Message::list(steps))
    };
    let start = msg!("machine-starts-in", state = machine.state_name(&machine.initial));
    let states = machine.states.iter().map(|state| machine::state(state, machine));
    let transitions = machine.transitions.iter().map(|transition| machine::transition(transition, machine));
    let guarantees = machine.guarantees.iter().map(|guarantee| machine::guarantee(guarantee, machine));
    vec![
        Section::new(msg!("heading-start"), vec![start]),
        Section::new(msg!("heading-states"), states.collect()),
        Section::new(msg!("heading-open-actions"), machine.open_actions.iter().map(Message::verbatim).collect()),
        Section::numbered(msg!("heading-transitions"), transitions.collect()),
        Section::new(msg!("heading-guarantees"), guarantees.collect()),
        Section::new(msg!("heading-tests"), machine.tests.iter().map(test).collect()),
    ]
}

fn named(name: Option<&str>, said: Message) -> Message {
    match name {
        Some(name) => labelled(name, said),
        None => said,
    }
}

/// Two statements with a full stop between them.
fn followed_by(first: Message, second: Message) -> Message {
    msg!("followed-by", first = first, second = second)
}
