//! What a set of answered requests covers: the conditions that hold for them and for requests like them.
//!
//! Twenty approvals of amounts up to 20 say nothing about 1,000,000, even if the rule that asked covers that too.

use model::request::{self, ACTION, ACTION_NAME};
use model::sample::{self, Sample};
use model::{Condition, Field, FieldType, Op, Policy, Request, Test};
use serde_json::{Value, json};

use super::context::ranked;
use crate::live::DocumentSet;
use crate::masking::{Mask, PolicyMask};

/// Text that has taken more values than this is a name or an id, on which the answer evidently does not depend.
const FEW_TEXTS: usize = 5;
/// With more conditions than this, nobody would read the rule.
const MAX_CONDITIONS: usize = 30;
const PARAMETERS: &str = "action.params.";

pub struct Coverage {
    pub conditions: Vec<Condition>,
    /// Those that the conditions read.
    pub fields: Vec<Field>,
}

/// `when` is the condition of the part of `policy` that asked, and `is_asked` says whether a request reaches that part.
/// The `requests` hold their calculated values too.
/// `None` if the conditions would be too many, or would give a sensitive value away.
pub fn coverage(
    live: &DocumentSet,
    mask: &Mask,
    (policy, when): (&Policy, &Condition),
    requests: &[&Request],
    is_asked: impl Fn(&Request) -> bool,
) -> Option<Coverage> {
    let mut coverage = Coverage { conditions: Vec::new(), fields: Vec::new() };
    let hidden = PolicyMask::new(mask, policy).hidden_in(&Request::new()).clone();
    for field in fields_to_bound(live, policy, requests) {
        let is_pinned = [&policy.scope, when].into_iter().any(|condition| pins(condition, &field.path));
        let is_hidden = mask.hides(&field.path) || hidden.contains(&field.path);
        if is_pinned || (is_hidden && field.kind == FieldType::Text && field.path != ACTION_NAME) {
            continue;
        }
        let given = requests.iter().map(|request| request::get(request, &field.path).or(field.if_missing.as_ref()));
        let values = Vec::from_iter(given.clone().flatten().filter(|value| sample::reads(&field, value)));
        let presence = |op| Condition::Test(Test { field: field.path.clone(), op, operand: None });
        let is_asked_without = |request: &&Request| {
            let mut lacking = (*request).clone();
            request::set(&mut lacking, &field.path, None);
            field.if_missing.is_none() && field.formula.is_none() && is_asked(&lacking)
        };
        // A bare test would reject the requests that lack the value, which should go on being asked.
        match (bound(&field, &values), given.clone().any(|value| value.is_none())) {
            (None, true) if values.is_empty() && field.kind.family() == FieldType::Number => {
                coverage.conditions.push(presence(Op::IsMissing));
            }
            (None, _) => continue,
            (Some(_), _) if is_hidden => return None,
            (Some(test), true) => coverage.conditions.push(Condition::Any(vec![presence(Op::IsMissing), test])),
            (Some(test), false) => {
                coverage.conditions.extend(requests.iter().any(is_asked_without).then(|| presence(Op::IsPresent)));
                coverage.conditions.push(test);
            }
        }
        coverage.fields.push(field);
        if coverage.conditions.len() > MAX_CONDITIONS {
            return None;
        }
    }
    Some(coverage)
}

/// The policy's own fields, and what a person sees of an action even if no rule reads it: its name and its numbers.
fn fields_to_bound(live: &DocumentSet, policy: &Policy, requests: &[&Request]) -> Vec<Field> {
    let mut fields = policy.fields.clone();
    fields.retain(|field| !field.is_inline());
    let samples = requests.iter().filter_map(|it| Sample::read(&json!({ACTION: it.get(ACTION)}).to_string()).ok());
    for found in samples.flat_map(|sample| sample.found).map(|found| found.field) {
        let is_telling =
            found.path == ACTION_NAME || (found.path.starts_with(PARAMETERS) && found.kind == FieldType::Number);
        let meets = |other: &Field| {
            other.path == found.path || other.runs_through(&found.path) || found.runs_through(&other.path)
        };
        if is_telling && fields.len() <= policy.fields.len() + 2 * MAX_CONDITIONS && !fields.iter().any(meets) {
            // Policies that read one value must agree on its type.
            let declared = live
                .documents()
                .flat_map(|it| it.fields())
                .find(|other| other.path == found.path && !other.is_calculated());
            fields.push(declared.cloned().unwrap_or(found));
        }
    }
    fields
}

/// Whether `condition` holds for one value of the field only.
fn pins(condition: &Condition, path: &str) -> bool {
    match condition {
        Condition::All(parts) => parts.iter().any(|part| pins(part, path)),
        Condition::Test(test) => test.field == path && test.op == Op::Is && test.value().is_some(),
        _ => false,
    }
}

/// The narrowest test that all `values` pass, unless they have shown that the field makes no difference.
fn bound(field: &Field, values: &[&Value]) -> Option<Condition> {
    let distinct = ranked(values.iter().map(|value| value.to_string()));
    let count = distinct.len();
    let first = *values.first()?;
    let is_open = match field.kind {
        FieldType::Number | FieldType::Integer => false,
        FieldType::Boolean => count == 2,
        FieldType::Choice => field.offered().iter().all(|offered| values.iter().any(|value| *value == offered)),
        FieldType::Text => count > FEW_TEXTS && field.path != ACTION_NAME,
        FieldType::Date | FieldType::Datetime | FieldType::List | FieldType::Items => true,
    };
    match field.kind.family() {
        _ if is_open => None,
        _ if count == 1 => Some(Condition::test(&field.path, Op::Is, first.clone())),
        FieldType::Number => range(field, values),
        _ => {
            let texts = distinct.iter().filter_map(|(text, _)| text.parse::<Value>().ok());
            Some(Condition::test(&field.path, Op::OneOf, Vec::from_iter(texts)))
        }
    }
}

/// From the least of some numbers to the greatest.
pub fn range(field: &Field, numbers: &[&Value]) -> Option<Condition> {
    let order = |a: &&&Value, b: &&&Value| a.as_f64().unwrap_or_default().total_cmp(&b.as_f64().unwrap_or_default());
    let least = numbers.iter().min_by(order)?;
    let greatest = numbers.iter().max_by(order)?;
    Some(Condition::test(&field.path, Op::Between, json!([least, greatest])))
}
