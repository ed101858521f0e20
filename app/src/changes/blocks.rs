//! Conditions and outcomes as read-only blocks, with old values struck out and new ones inserted.

use std::sync::Arc;

use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::redline::{self, ListChange, Mark, Pair, Redline};
use model::{Condition, Field, FieldType, Group, Member, Operand, Outcome, Term, Test, Then, sentence};
use serde_json::Value;

use super::outline::{Card, INLINE_ENTRIES, uses_edited_list};
use super::subject::Subject;
use crate::components::{Icon, OutcomeBadge, Windowed};

/// Screen readers do not announce `del` and `ins`, so each says what it is.
pub fn struck(content: AnyView) -> AnyView {
    view! { <del><span class="unseen">{t!("redline-struck")}" "</span>{content}</del> }.into_any()
}

pub fn inserted(content: AnyView) -> AnyView {
    view! { <ins><span class="unseen">{t!("redline-inserted")}" "</span>{content}</ins> }.into_any()
}

pub fn words(text: Pair<impl Into<String>>) -> AnyView {
    let text: Pair<String> = text.map(Into::into);
    match text.mark() {
        Mark::Same => text.after.map(|text| view! { <span>{text}</span> }).into_any(),
        _ => replaced(text.map(IntoAny::into_any)),
    }
}

/// Like [`words`], but the words with which both sides begin and end stand once.
pub fn revised(text: Pair<String>) -> AnyView {
    let Some((old, new)) = text.before.as_ref().zip(text.after.as_ref()) else { return words(text) };
    let [old, new] = [old, new].map(|side| tokens(side));
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    let middle = Pair { before: Some(&old), after: Some(&new) }.map(|side| side[start..side.len() - end].concat());
    let middle = words(middle.and_then(|said| (!said.is_empty()).then_some(said)));
    (new[..start].concat(), middle, new[new.len() - end..].concat()).into_any()
}

/// Its words and numbers, and each space or bracket between them.
fn tokens(text: &str) -> Vec<&str> {
    let is_break = |letter: char| " ()（），".contains(letter);
    let parts = text.split_inclusive(is_break).map(|part| part.split_at(part.trim_end_matches(is_break).len()));
    parts.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty()).collect()
}

fn replaced(content: Pair<AnyView>) -> AnyView {
    (content.before.map(struck), content.after.map(inserted)).into_any()
}

/// A card's description.
pub fn about(text: Pair<String>) -> AnyView {
    text.as_ref().latest().is_some().then(|| view! { <p class="about muted">{words(text)}</p> }).into_any()
}

/// A badge's CSS class and words.
pub fn mark_words(mark: Mark) -> Option<(&'static str, String)> {
    match mark {
        Mark::Same => None,
        Mark::Edited => Some(("accent", t!("redline-edited"))),
        Mark::Added => Some(("accent", t!("redline-added"))),
        Mark::Removed => Some(("error", t!("redline-removed"))),
    }
}

pub fn mark_badge(mark: Mark) -> AnyView {
    mark_words(mark).map(|(class, text)| view! { <span class=format!("badge {class}")>{text}</span> }).into_any()
}

/// A card's mark, and whether it uses a list that was edited.
pub fn edit_badge(subject: Subject, card: Card, mark: Mark) -> AnyView {
    let through_list = mark != Mark::Added && uses_edited_list(&subject.redline(), card);
    let list = through_list.then(|| view! { <span class="badge accent">{t!("redline-list-edited")}</span> });
    (mark_badge(subject.shown_mark(mark)), list).into_any()
}

pub fn moved_badge(number: Pair<usize>) -> AnyView {
    let icon = if number.before > number.after { "up" } else { "lower" };
    let text = number.before.map(|old| t!("redline-moved", number = old));
    view! { <span class="badge accent"><Icon name=icon />{text}</span> }.into_any()
}

pub fn mark_class(mark: Mark) -> &'static str {
    match mark {
        Mark::Added => "added",
        Mark::Removed => "removed",
        Mark::Same | Mark::Edited => "",
    }
}

/// The blocks of a card's condition: `lead`, if any, before the first, and "and" before each other.
pub fn when(lead: Option<String>, condition: Pair<&Condition>, redline: &Redline) -> AnyView {
    let is_gone = condition.after.is_none();
    let edit_of_list = |test: &Test, _| match &test.operand {
        Some(Operand::List(name)) if !is_gone => {
            redline.lists.iter().find(|list| list.name == *name && list.is_edit()).map(list_edit).into_any()
        }
        _ => ().into_any(),
    };
    marked_when(lead, condition, redline.vocabulary(), &edit_of_list)
}

/// "+ XA", or only how many entries if they are too many for a block.
fn list_edit(list: &ListChange) -> AnyView {
    let is_short = list.added.len() + list.removed.len() <= INLINE_ENTRIES;
    let said = |sign: &str, entries: &[Value]| {
        let entries = match entries.len() {
            0 => return None,
            _ if is_short => Message::clauses(entries.iter().map(entry)).text(),
            many => t!("redline-entries", count = count(many)),
        };
        Some(format!("{sign} {entries}").into_any())
    };
    (said("−", &list.removed).map(struck), said("+", &list.added).map(inserted)).into_any()
}

/// A list is only ever searched, so its numbers are ids and get no commas.
pub fn entry(value: &Value) -> Message {
    match value {
        Value::Number(number) => Message::verbatim(number.to_string()),
        other => sentence::value(other, FieldType::Text),
    }
}

/// What is drawn at the end of a test's block. The flag is set if "none of" turns the test's result around.
type Marker<'a> = &'a dyn Fn(&Test, bool) -> AnyView;

pub fn marked_when(
    lead: Option<String>,
    condition: Pair<&Condition>,
    fields: Pair<&[Field]>,
    marker: Marker,
) -> AnyView {
    let condition = condition.unless_equivalent();
    let fields = condition.zip(fields).map(|(_, fields)| fields).whole();
    let blocks = counterparts(condition.whole().map(Condition::line)).into_iter().enumerate().map(|(place, member)| {
        let word = if place == 0 { lead.clone() } else { Some(t!("redline-and")) };
        let word = word.map(|word| view! { <span class="lead">{word}</span> });
        view! { <span class="row">{word}{block(member, fields, marker)}</span> }
    });
    view! { <div class="when">{blocks.collect_view()}</div> }.into_any()
}

fn counterparts<'a>(members: Pair<Vec<Member<'a>>>) -> Vec<Pair<&'a Condition>> {
    let sides = members.map(|members| members.into_iter().map(|(_, member)| member).collect::<Vec<_>>());
    redline::members(&sides.before.unwrap_or_default(), &sides.after.unwrap_or_default())
}

fn block(condition: Pair<&Condition>, fields: Pair<&[Field]>, marker: Marker) -> AnyView {
    let mark = condition.mark();
    let whole = condition.whole();
    let fields = match mark {
        Mark::Removed => Pair { after: None, ..fields }.whole(),
        Mark::Edited => fields,
        Mark::Added | Mark::Same => Pair { before: None, ..fields }.whole(),
    };
    let groups = whole.and_then(Condition::group);
    let drawn = match whole {
        Pair { before: Some(Condition::Test(old)), after: Some(Condition::Test(new)) } => {
            test(old, new, fields, marker)
        }
        _ if groups.after.is_some() => {
            let kind = words(groups.as_ref().map(|(kind, _)| kind.label()));
            let negates = matches!(groups.after, Some((Group::None, _)));
            let marker = |test: &Test, negated: bool| marker(test, negated != negates);
            let members = counterparts(groups.map(|(_, members)| members));
            let members = members.into_iter().map(|member| block(member, fields, &marker)).collect_view();
            view! { <span class="group">{kind}{members}</span> }.into_any()
        }
        _ => {
            let said = whole.after.map(|plain| sentence::condition(plain, &[]).capitalized().text());
            view! { <span class="cond"><span>{said}</span></span> }.into_any()
        }
    };
    match mark {
        Mark::Added => inserted(view! { <Icon name="plus" />{drawn} }.into_any()),
        Mark::Removed => struck(view! { <Icon name="minus" />{drawn} }.into_any()),
        Mark::Same | Mark::Edited => drawn,
    }
}

fn test(old: &Test, new: &Test, fields: Pair<&[Field]>, marker: Marker) -> AnyView {
    if let Some(said) = about_items(Pair { before: Some(old), after: Some(new) }, fields) {
        return view! { <span class="cond"><span class="value"><p>{revised(said)}</p></span>{marker(new, false)}</span> }.into_any();
    }
    let [was, is] = [(old, fields.before), (new, fields.after)].map(|(test, fields)| {
        let said = sentence::test(test, fields.unwrap_or_default());
        (said.field.text(), said.op.text(), test.operand.as_ref().map(|_| said.value.text()))
    });
    let op = match old.op == new.op {
        true => view! { <span class="op">{is.1}</span> }.into_any(),
        false => words(Pair { before: Some(was.1), after: Some(is.1) }),
    };
    let value = match (alternatives(old), alternatives(new)) {
        _ if old.operand == new.operand => {
            let icon = matches!(new.operand, Some(Operand::List(_))).then(|| view! { <Icon name="list" /> });
            is.2.map(|said| view! { <span class="value">{icon}{said}</span> }).into_any()
        }
        (Some(before), Some(after)) => {
            let field = Field::find(fields.after.unwrap_or_default(), &new.field);
            let constant = |item: Value| match field {
                Some(field) => sentence::constant(&item, new.op, field),
                None => sentence::value(&item, FieldType::Text),
            };
            let item = |item: Pair<Value>| words(item.map(constant));
            let items = redline::items(before, after).into_iter().map(item).collect_view();
            view! { <span class="value several">{items}</span> }.into_any()
        }
        // Two fields may share a label, and a value may read like either.
        _ if was.2 == is.2 => replaced(
            Pair { before: old.operand.as_ref(), after: new.operand.as_ref() }.map(|it| literal(it).into_any()),
        ),
        _ => replaced(Pair { before: was.2, after: is.2 }.map(IntoAny::into_any)),
    };
    view! { <span class="cond"><span>{is.0}</span>{op}{value}{marker(new, false)}</span> }.into_any()
}

/// "Any item in Basket has …" is one sentence, and not a field, an operator and a value.
fn about_items(test: Pair<&Test>, fields: Pair<&[Field]>) -> Option<Pair<String>> {
    let field = Field::find(fields.after?, &test.after?.field)?;
    (field.label.is_none() && matches!(field.formula, Some(Term::Over { .. }))).then(|| {
        let said = |(test, fields): (&Test, _)| sentence::condition(&Condition::Test(test.clone()), fields);
        test.zip(fields).map(|side| said(side).capitalized().text())
    })
}

fn literal(operand: &Operand) -> String {
    match operand {
        Operand::Value(value) => sentence::literal(value).text(),
        Operand::List(name) => t!("redline-the-list", name = name),
        Operand::Other(path) => t!("redline-the-field", path = path),
    }
}

fn alternatives(test: &Test) -> Option<&Vec<Value>> {
    test.value().filter(|_| test.op.takes_many())?.as_array()
}

/// The new outcome, after the old one if that was another.
pub fn outcome(outcome: Pair<Outcome>) -> AnyView {
    let old = outcome.before.filter(|_| outcome.mark() != Mark::Same);
    let old = old.map(|outcome| struck(view! { <OutcomeBadge outcome was=true /> }.into_any()));
    let new = outcome.after.map(|outcome| view! { <OutcomeBadge outcome /> });
    view! { <span class="outcomes">{old}{new}</span> }.into_any()
}

/// The message and the outputs that go with an outcome.
pub fn extras(then: Pair<&Then>, fields: Pair<&[Field]>) -> AnyView {
    let names = then.before.iter().chain(&then.after).flat_map(|then| then.outputs.keys());
    let outputs = names.collect::<std::collections::BTreeSet<_>>().into_iter().map(|name| {
        (Message::verbatim(name), redline::values(then.and_then(|then| then.outputs.get(name)), FieldType::Text))
    });
    let message = (msg!("redline-message"), then.and_then(|then| then.message.as_ref().map(Message::verbatim)));
    let in_message = redline::named_terms(then.map(|then| &then.message_values)).filter_map(|(name, term)| {
        let said = redline::terms(term, fields);
        let repeats_name = said.as_ref().latest().is_some_and(|said| said.text() == name);
        (term.mark() == Mark::Edited || !repeats_name).then(|| (Message::verbatim(format!("{{{name}}}")), said))
    });
    let calculated = redline::named_terms(then.map(|then| &then.formulas))
        .map(|(name, term)| (msg!("redline-calculated-output", name = name), redline::terms(term, fields)));
    let given = std::iter::once(message).chain(in_message).chain(outputs).chain(calculated);
    let given = given.filter(|(_, value)| value.as_ref().latest().is_some());
    properties(given.collect())
}

/// Named values in a line.
pub fn properties(properties: Vec<(Message, Pair<Message>)>) -> AnyView {
    let property =
        |(name, value): (Message, Pair<Message>)| view! { <div><dt>{name.text()}</dt><dd>{words(value)}</dd></div> };
    let drawn: Vec<_> = properties.into_iter().map(property).collect();
    (!drawn.is_empty()).then(|| view! { <dl class="properties">{drawn}</dl> }).into_any()
}

/// A long list whose rows are known by their place in it.
pub fn long_list(length: usize, estimate: f64, row: impl Fn(usize) -> AnyView + Send + Sync + 'static) -> AnyView {
    let keys = Signal::stored(Arc::new((0..length).map(|place| place.to_string()).collect::<Vec<_>>()));
    let row = move |key: String| key.parse().map(&row).ok().into_any();
    view! { <Windowed keys estimate row /> }.into_any()
}
