//! Each edited card in one short sentence.

use messages::{Message, count, msg};
use model::redline::{Mark, Pair, Redline, RuleChange, ValueChange, named_terms, terms};
use model::{Condition, TableMatch, sentence};

use super::outline::{Card, INLINE_ENTRIES};
use super::subject::Subject;
use super::{blocks, values};

/// There are none for a machine or the action catalog, whose parts are not cards.
pub fn edits_in_brief(subject: Subject) -> Vec<Message> {
    if subject.is_machine() || subject.is_catalog() {
        return Vec::new();
    }
    let redline = subject.redline();
    let outline = subject.outline();
    let lists = redline.lists.iter().map(|list| match list.removed.is_empty() && list.is_edit() {
        true if list.added.len() <= INLINE_ENTRIES => {
            msg!("brief-list-gained", name = &list.name, entries = Message::and(list.added.iter().map(blocks::entry)))
        }
        _ => marked(Message::verbatim(&list.name), if list.is_edit() { Mark::Edited } else { list.size.mark() }),
    });
    let guarantees = redline.guarantees.iter().filter(|change| change.guarantee.mark() != Mark::Same).count();
    let tests = redline.tests.iter().filter(|(test, _)| test.mark() != Mark::Same).count();
    let counted = [
        (guarantees > 0).then(|| msg!("redline-guarantees-changed", count = count(guarantees))),
        (tests > 0).then(|| msg!("edits-tests-changed", count = count(tests))),
    ];
    let cards = outline.edited.iter().filter_map(|card| of_card(&redline, *card));
    cards.chain(lists).chain(counted.into_iter().flatten().map(sentence::full)).collect()
}

/// `None` for a card that is itself as it was.
fn of_card(redline: &Redline, card: Card) -> Option<Message> {
    let policy = redline.policy.as_ref();
    let (name, mark) = match card {
        Card::Rule(place) => return of_rule(redline, &redline.rules[place]),
        Card::Settings => (Message::and(redline.settings.iter().map(|(name, _)| name.clone())), Mark::Edited),
        Card::Scope => (msg!("redline-applies-when"), policy.map(|policy| &policy.scope).unless_equivalent().mark()),
        Card::Otherwise => (msg!("redline-otherwise"), policy.map(|policy| &policy.otherwise).mark()),
        Card::Field(place) => {
            let field = &redline.fields[place];
            (sentence::field_label(field.as_ref().latest()?), field.mark())
        }
        Card::Value(place) => {
            let value = &redline.values[place];
            let name = values::name(redline, value).latest()?;
            if let Some(said) = only_result(redline, value, &name) {
                return Some(said);
            }
            (name, value.mark())
        }
        Card::Told(_) | Card::List(_) | Card::Guarantee(_) => return None,
    };
    (mark != Mark::Same).then(|| marked(name, mark))
}

fn of_rule(redline: &Redline, change: &RuleChange) -> Option<Message> {
    let number = change.number.latest()?;
    let title = change.rule.as_ref().latest()?.title();
    let name = title.map_or_else(|| msg!("brief-rule", number = number), Message::verbatim);
    Some(match (change.mark, only_value(redline, change)) {
        (Mark::Same, _) if !change.moved => return None,
        (Mark::Same, _) => msg!("brief-moved", name = name, from = change.number.before?, to = number),
        (_, Some([from, to])) => msg!("brief-went", name = name, from = from, to = to),
        (mark, None) => marked(name, mark),
    })
}

/// The old and the new value of the one test that was edited, if that is all that happened to the rule.
fn only_value(redline: &Redline, change: &RuleChange) -> Option<[Message; 2]> {
    let (old, new) = change.rule.before.as_ref().zip(change.rule.after.as_ref())?;
    let members = old.when.line().into_iter().zip(new.when.line());
    let mut edited = members.filter(|((_, old), (_, new))| old != new);
    let ((_, Condition::Test(was)), (_, Condition::Test(is))) = edited.next()? else { return None };
    let is_all = edited.next().is_none() && old.when.line().len() == new.when.line().len() && !change.moved;
    let is_all = is_all && (&old.then, &old.name, &was.field, was.op) == (&new.then, &new.name, &is.field, is.op);
    let fields = redline.vocabulary().after?;
    is_all.then(|| [was, is].map(|test| sentence::test(test, fields).value))
}

/// What one line of a scorecard or one row of a table gave and gives, if that is all that happened to it.
fn only_result(redline: &Redline, value: &ValueChange, name: &Message) -> Option<Message> {
    let ValueChange::Table(change) = value else { return None };
    let (old, new) = change.table.before.as_ref().zip(change.table.after.as_ref())?;
    let mut rows = change.rows.iter().filter(|row| row.is_changed());
    let row = rows.next()?;
    let (was, is) = row.row.before.as_ref().zip(row.row.after.as_ref())?;
    let sets = Pair { before: Some(&was.set), after: Some(&is.set) };
    let mut edited = named_terms(sets).filter(|(_, term)| term.mark() != Mark::Same);
    let said = terms(edited.next()?.1, redline.vocabulary());
    let (from, to) = said.before.zip(said.after)?;
    let number = row.number.after?;
    let is_all = edited.next().is_none() && rows.next().is_none() && !row.moved;
    let is_all = is_all && (&was.name, &was.when) == (&is.name, &is.when);
    let is_all = is_all && (&old.name, old.mode, &old.otherwise) == (&new.name, new.mode, &new.otherwise);
    let is_all = is_all && change.fields.iter().all(|field| field.mark() == Mark::Same);
    is_all.then(|| match new.mode {
        TableMatch::All => msg!("brief-line-went", name = name.clone(), number = number, from = from, to = to),
        TableMatch::First => msg!("brief-row-went", name = name.clone(), number = number, from = from, to = to),
    })
}

fn marked(name: Message, mark: Mark) -> Message {
    match mark {
        Mark::Added => msg!("brief-added", name = name),
        Mark::Removed => msg!("brief-removed", name = name),
        Mark::Same | Mark::Edited => msg!("brief-edited", name = name),
    }
}
