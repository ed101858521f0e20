//! Which cards a change is told with, and which of them each edit of its explanation belongs to.

use std::collections::{HashMap, HashSet};

use findings::{Anchor, ExplainedEdit, Explanation};
use model::redline::{ListChange, Mark, Redline, RuleChange, ValueChange, term_uses_list};
use model::{Condition, Then};

/// The most entries that a list's edit shows inside a block.
pub const INLINE_ENTRIES: usize = 5;

/// A number is a place in the redline's list of such parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Card {
    /// The edit at this place in the explanation, which no part of the redline stands for.
    Told(usize),
    Settings,
    Scope,
    Value(usize),
    Rule(usize),
    Otherwise,
    List(usize),
    Field(usize),
    Guarantee(usize),
}

#[derive(Default)]
pub struct Outline {
    pub explanation: Explanation,
    /// Those that were edited: first in the order of the explanation, and then in that of the document.
    pub edited: Vec<Card>,
    /// Each edit's place in the explanation, and that of its first consequence among all consequences.
    told: HashMap<Card, Vec<(usize, usize)>>,
}

impl Outline {
    pub fn new(redline: &Redline, explanation: Explanation) -> Self {
        let index = CardIndex::new(redline);
        let mut told = HashMap::<_, Vec<_>>::new();
        let mut edited = Vec::new();
        let mut first_row = 0;
        for (place, edit) in explanation.edits.iter().enumerate() {
            let card = index.card_of(edit).unwrap_or(Card::Told(place));
            told.entry(card).or_default().push((place, first_row));
            edited.push(card);
            first_row += edit.consequences.len();
        }
        edited.extend(edited_cards(redline));
        let mut seen = HashSet::new();
        edited.retain(|card| seen.insert(*card));
        Self { explanation, edited, told }
    }

    /// The edits that are told at `card`, each with the place of its first consequence among all consequences.
    pub fn edits_at(&self, card: Card) -> impl Iterator<Item = (&ExplainedEdit, usize)> {
        let places = self.told.get(&card).into_iter().flatten();
        places.map(|&(place, first_row)| (&self.explanation.edits[place], first_row))
    }
}

struct CardIndex<'a> {
    redline: &'a Redline,
    /// By the id of a rule in the old version, and in the new one.
    rules: [HashMap<&'a str, usize>; 2],
}

impl<'a> CardIndex<'a> {
    fn new(redline: &'a Redline) -> Self {
        let mut rules = [HashMap::new(), HashMap::new()];
        for (place, RuleChange { rule, .. }) in redline.rules.iter().enumerate() {
            for (ids, side) in rules.iter_mut().zip([&rule.before, &rule.after]) {
                ids.extend(side.as_ref().map(|rule| (rule.id.as_str(), place)));
            }
        }
        Self { redline, rules }
    }

    fn card_of(&self, edit: &ExplainedEdit) -> Option<Card> {
        let Redline { policy, settings, values, fields, .. } = self.redline;
        policy.as_ref().latest().filter(|policy| policy.key == edit.policy)?;
        match &edit.anchor {
            Anchor::Policy => None,
            Anchor::Rule { after: Some(id), .. } => self.rules[1].get(id.as_str()).copied().map(Card::Rule),
            Anchor::Rule { before, .. } => self.rules[0].get(before.as_deref()?).copied().map(Card::Rule),
            Anchor::Otherwise => Some(Card::Otherwise),
            Anchor::Scope => Some(Card::Scope),
            Anchor::Validity | Anchor::Priority | Anchor::Limits => (!settings.is_empty()).then_some(Card::Settings),
            Anchor::Field(path) => value_at(values, path).map(Card::Value).or_else(|| {
                let mut paths = fields.iter().map(|field| field.as_ref().latest().map(|field| &field.path));
                paths.position(|found| found == Some(path)).map(Card::Field)
            }),
            Anchor::Table(id) => {
                let has_id = |value: &ValueChange| match value {
                    ValueChange::Table(change) => change.table.as_ref().latest().is_some_and(|table| table.id == *id),
                    ValueChange::Formula(_) => false,
                };
                values.iter().position(has_id).map(Card::Value)
            }
        }
    }
}

fn value_at(values: &[ValueChange], path: &str) -> Option<usize> {
    values.iter().position(|value| value.paths().any(|found| found == path))
}

/// Whether the newer version of `card` uses `list`.
fn uses(redline: &Redline, card: Card, ListChange { name, .. }: &ListChange) -> bool {
    let Some(policy) = &redline.policy.after else { return false };
    let in_then = |then: &Then| then.terms().into_iter().any(|term| term_uses_list(term, name));
    let in_rule = |when: &Condition, then| when.uses_list(name) || in_then(then);
    match card {
        Card::Scope => policy.scope.uses_list(name),
        Card::Value(place) => redline.values[place].uses_list(name),
        Card::Rule(place) => redline.rules[place].rule.after.iter().any(|rule| in_rule(&rule.when, &rule.then)),
        Card::Otherwise => policy.otherwise.iter().any(in_then),
        _ => false,
    }
}

pub fn uses_edited_list(redline: &Redline, card: Card) -> bool {
    redline.lists.iter().any(|list| list.is_edit() && uses(redline, card, list))
}

/// Whether the blocks of some rule show all of the list's edit, so that it needs no card of its own.
fn is_shown_in_blocks(redline: &Redline, list: &ListChange) -> bool {
    let mut rules = redline.rules.iter().flat_map(|change| &change.rule.after);
    list.is_edit()
        && list.added.len() + list.removed.len() <= INLINE_ENTRIES
        && rules.any(|rule| rule.when.uses_list(&list.name))
}

/// In the order of the document. Guarantees that may promise less are left to their alert.
fn edited_cards(redline: &Redline) -> Vec<Card> {
    let policy = redline.policy.as_ref();
    let frame = [
        (Card::Settings, !redline.settings.is_empty()),
        (Card::Scope, policy.map(|policy| &policy.scope).unless_equivalent().mark() != Mark::Same),
    ];
    let values = redline
        .values
        .iter()
        .enumerate()
        .map(|(at, value)| (Card::Value(at), value.mark() != Mark::Same && !value.is_spelled_out()));
    let rules = redline.rules.iter().enumerate().map(|(at, rule)| (Card::Rule(at), rule.is_changed()));
    let otherwise = (Card::Otherwise, policy.map(|policy| &policy.otherwise).mark() != Mark::Same);
    let lists = redline.lists.iter().enumerate().map(|(at, list)| (Card::List(at), !is_shown_in_blocks(redline, list)));
    let fields = redline.fields.iter().enumerate().map(|(at, field)| {
        let is_calculated = field.as_ref().latest().is_some_and(|it| value_at(&redline.values, &it.path).is_some());
        (Card::Field(at), !is_calculated)
    });
    let guarantees = redline.guarantees.iter().enumerate();
    let guarantees = guarantees.map(|(at, change)| (Card::Guarantee(at), change.guarantee.mark() == Mark::Added));
    let all = frame.into_iter().chain(values).chain(rules).chain([otherwise]).chain(lists).chain(fields);
    let is_edited = |(card, is_changed): &(Card, bool)| *is_changed || uses_edited_list(redline, *card);
    all.chain(guarantees).filter(is_edited).map(|(card, _)| card).collect()
}
