//! The properties of policies, fields and requests, in words.

use messages::{Language, Message, count, msg};
use serde_json::{Map, Value};

use super::align::{pairs, written};
use super::calculated::terms;
use super::{Mark, Pair};
use crate::meaning::{Field, FieldType, Policy, Request, json, parse_instant};
use crate::sentence;
use crate::sentence::FieldProperty;

/// A property's name, and its value on each side that has one.
pub type Setting = (Message, Pair<Message>);

/// `renamed` is the number of rules that have a new id.
pub(super) fn policy_settings(policy: Pair<&Policy>, renamed: usize) -> Vec<Setting> {
    let instant = |name, written: Pair<&str>| {
        let said = written.map(|text| sentence::value(&text.into(), FieldType::Datetime));
        setting(name, written.map(|text| parse_instant(text).ok_or(text)), said)
    };
    let text = |name, written: Pair<&str>| setting(name, written, written.map(Message::verbatim));
    let priority = policy.map(|policy| policy.priority);
    let ranked = |priority: u8| match priority {
        Policy::MANDATORY => msg!("setting-mandatory", priority = priority),
        _ => Message::verbatim(priority.to_string()),
    };
    let limits = policy.map(Policy::limits_meaning).and_then(|limits| Some(limits).filter(|it| !it.is_empty()));
    let renamed = Pair { before: None, after: Some(renamed).filter(|count| *count > 0) };
    let settings = [
        text(msg!("setting-name"), policy.and_then(|policy| policy.name.as_deref())),
        text(msg!("setting-description"), policy.and_then(|policy| policy.description.as_deref())),
        setting(msg!("setting-priority"), priority, priority.map(ranked)),
        instant(msg!("setting-valid-from"), policy.and_then(|policy| policy.valid_from.as_deref())),
        instant(msg!("setting-valid-until"), policy.and_then(|policy| policy.valid_until.as_deref())),
        setting(msg!("setting-rate-limits"), limits, rate_limits(policy)),
        setting(msg!("setting-rule-ids"), renamed, renamed.map(|rules| msg!("setting-new-ids", count = count(rules)))),
    ];
    let (old, new) = policy.map(|policy| &policy.accepted_warnings[..]).sides();
    let accepted = pairs(old, new, &[&|warning| written(&warning.key())])
        .into_iter()
        .map(|warning| text(msg!("setting-accepted-warning"), warning.as_ref().map(|warning| warning.reason.as_str())));
    settings.into_iter().chain(accepted).flatten().collect()
}

/// The rate limits of each side in words. Where one label stands for different fields, it says what tells them apart.
pub fn rate_limits(policy: Pair<&Policy>) -> Pair<Message> {
    let counted_by =
        |side: &Policy| Vec::from_iter(side.limits.iter().filter_map(|limit| side.field(limit.per.as_ref()?).cloned()));
    let all = Vec::from_iter(policy.before.into_iter().chain(policy.after).flat_map(counted_by));
    let is_ambiguous = |field: &Field| {
        let mut namesakes = all.iter().filter(|other| other.label() == field.label() || other.path == field.path);
        namesakes.any(|other| other.meaning() != field.meaning())
    };
    let spelled_out = |field: &Field| {
        let details =
            [Message::verbatim(&field.path)].into_iter().chain(sentence::describe_field(&field.meaning(), &[]));
        sentence::with_note(sentence::field_label(field), Message::clauses(details))
    };
    policy.and_then(|side| {
        let each = side.limits.iter().map(|limit| match limit.per.as_ref().and_then(|path| side.field(path)) {
            Some(field) if is_ambiguous(field) => limit.sentence_per(Some(spelled_out(field))),
            _ => limit.sentence(&side.fields),
        });
        (!side.limits.is_empty()).then(|| Message::and(each))
    })
}

/// The properties in which the sides differ. For a field with one side, those are all that it has.
pub fn field_settings(field: Pair<&Field>) -> Vec<Setting> {
    field_settings_among(field, Pair::same(&[]))
}

/// The same, with the labels that `fields` give to what it reads. The fields of items are compared one by one.
pub fn field_settings_among(field: Pair<&Field>, fields: Pair<&[Field]>) -> Vec<Setting> {
    let compare = |property: FieldProperty| {
        let sides = field.and_then(|field| property.value(field));
        let said = match property {
            FieldProperty::Formula => terms(field.and_then(|field| field.formula.as_ref()), fields),
            _ => field.zip(fields.whole()).and_then(|(field, fields)| property.describe_among(field, fields)),
        };
        setting(property.label(), sides.as_ref(), told_apart(sides.as_ref(), said))
    };
    let own = FieldProperty::ALL.into_iter().filter(|property| *property != FieldProperty::Items);
    let mut settings = Vec::from_iter(own.filter_map(compare));
    let (old, new) = field.map(|field| &field.fields[..]).sides();
    for inner in pairs(old, new, &[&|inner| Some(inner.path.clone())]) {
        let label = inner.as_ref().latest().map(sentence::field_label).unwrap_or_default();
        let named = |(property, value): Setting| (sentence::with_note(property, label.clone()), value);
        settings.extend(field_settings(inner.as_ref()).into_iter().map(named));
    }
    settings
}

/// Two values in words, which differ exactly if the values do: the number 5 and the text “5” do not read alike here.
pub fn values(sides: Pair<&Value>, kind: FieldType) -> Pair<Message> {
    told_apart(sides, sides.map(|value| sentence::value(value, kind)))
}

/// `said`, unless it would make different values read alike in some language.
fn told_apart(sides: Pair<&Value>, said: Pair<Message>) -> Pair<Message> {
    let differ = sides.before.zip(sides.after).is_some_and(|(old, new)| !json::equal(old, new));
    let reads_alike = |language: Language| said.as_ref().map(|side| side.render(language)).mark() == Mark::Same;
    if differ && Language::ALL.into_iter().any(reads_alike) { sides.map(sentence::literal) } else { said }
}

/// "queue: finance" for each output of each side.
pub fn outputs(sides: [&Map<String, Value>; 2]) -> [Vec<Message>; 2] {
    [0, 1].map(|side| {
        let said = sides[side].keys().filter_map(|name| {
            let said = values(Pair { before: sides[0].get(name), after: sides[1].get(name) }, FieldType::Text);
            Some(sentence::labelled(name, [said.before, said.after][side].as_ref()?))
        });
        said.collect()
    })
}

/// Every single value of a request, under the label of its field or else its path.
pub fn request_values(request: Pair<&Request>, fields: &[Field]) -> Vec<(Message, Pair<Message>)> {
    let sides = request.map(|request| {
        let top =
            request.iter().map(|(key, value)| Leaf { place: key.clone(), path: key.clone(), items: Vec::new(), value });
        top.flat_map(Leaf::split).collect()
    });
    let [before, after]: [Vec<_>; 2] = [sides.before, sides.after].map(Option::unwrap_or_default);
    let said = |leaf: Pair<Leaf>| {
        let Leaf { place, path, items, .. } = leaf.as_ref().latest()?;
        let is_of_item = !items.is_empty() && Field::find(fields, path).is_some();
        let path = if is_of_item { path } else { place };
        let sides = leaf.as_ref().map(|leaf| leaf.value);
        let said = told_apart(sides, sides.map(|value| sentence::sent_value(value, path, fields, [])));
        let item =
            |(path, number): &(String, usize)| sentence::with_note(sentence::label(path, fields), number.to_string());
        let items = items.iter().filter(|_| is_of_item).map(item);
        Some((items.rfold(sentence::label(path, fields), |inner, item| sentence::labelled(item, inner)), said))
    };
    pairs(&before, &after, &[&|leaf| Some(leaf.place.clone())]).into_iter().filter_map(said).collect()
}

/// A value somewhere in a request.
#[derive(Clone)]
struct Leaf<'a> {
    /// Its path, with the number of each item that it lies in.
    place: String,
    path: String,
    /// The path and the number of each of those items.
    items: Vec<(String, usize)>,
    value: &'a Value,
}

impl Leaf<'_> {
    fn split(self) -> Vec<Self> {
        let Self { place, path, items, value } = &self;
        match *value {
            Value::Object(inner) => {
                let within = |(key, value)| Self {
                    place: format!("{place}.{key}"),
                    path: format!("{path}.{key}"),
                    items: items.clone(),
                    value,
                };
                inner.iter().map(within).flat_map(Self::split).collect()
            }
            Value::Array(all) if all.iter().any(Value::is_object) => {
                let item = |(value, number): (_, usize)| Self {
                    place: format!("{place} {number}"),
                    path: path.clone(),
                    items: items.iter().cloned().chain([(path.clone(), number)]).collect(),
                    value,
                };
                all.iter().zip(1..).map(item).flat_map(Self::split).collect()
            }
            _ => vec![self],
        }
    }
}

/// There is one if the sides of `meaning` differ, whatever is `said` of them.
fn setting<T: PartialEq>(name: Message, meaning: Pair<T>, said: Pair<Message>) -> Option<Setting> {
    (meaning.mark() != Mark::Same).then_some((name, said))
}
