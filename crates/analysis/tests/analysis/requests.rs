//! Every request that small policies can tell apart, found without the solver: a generous pool of values for each
//! path, thinned by what the reference evaluator makes of them.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use jiff::{SignedDuration, ToSpan};
use model::{
    Clock, CompiledPolicy, Expr, FieldType, NOW, Predicate, Reading, Request, Scalar, parse_date, parse_instant,
    request,
};
use serde_json::{Value, json};

use crate::short::now;

/// Complete only for policies that do not search text, use `during` or compare two fields.
pub fn all(policies: &[Arc<CompiledPolicy>]) -> Vec<Request> {
    let fields = policies.iter().flat_map(|policy| policy.vocabulary.fields());
    objects(policies, "", &fields.map(|(_, field)| field.path()).collect())
}

/// The objects that can stand at `prefix`.
fn objects(policies: &[Arc<CompiledPolicy>], prefix: &str, paths: &BTreeSet<&str>) -> Vec<Request> {
    let keys: BTreeSet<_> = paths.iter().filter_map(|path| path.strip_prefix(prefix)?.split('.').next()).collect();
    keys.into_iter().fold(vec![Request::new()], |objects, key| {
        let values = values(policies, &format!("{prefix}{key}"), paths);
        let with =
            |object: &Request, value: &Value| object.clone().into_iter().chain([(key.into(), value.clone())]).collect();
        objects.iter().flat_map(|object| values.iter().map(move |value| with(object, value))).collect()
    })
}

fn values(policies: &[Arc<CompiledPolicy>], path: &str, paths: &BTreeSet<&str>) -> Vec<Value> {
    let mut pool = pool(policies, path);
    if path == NOW {
        pool.retain(|value| value.as_str().and_then(parse_instant).is_some());
    } else {
        pool.extend(objects(policies, &format!("{path}."), paths).into_iter().map(Value::Object));
    }
    let mut seen = HashSet::new();
    pool.retain(|value| {
        let mut request = Request::new();
        request::set(&mut request, path, Some(value.clone()));
        seen.insert((value.is_null(), policies.iter().map(|policy| behaviour(policy, &request)).collect::<Vec<_>>()))
    });
    pool
}

fn tests(policy: &CompiledPolicy) -> impl Iterator<Item = (model::FieldId, &Predicate)> {
    let rules = policy.rules.iter().map(|rule| &rule.when);
    let guarantees = policy.guarantees.iter().map(|guarantee| &guarantee.when);
    rules.chain(guarantees).chain([&policy.applies]).flat_map(Expr::tests)
}

fn behaviour(policy: &CompiledPolicy, request: &Request) -> Vec<model::Truth> {
    let readings = policy.vocabulary.read(request, Clock::RequestOr(now()));
    let presence = readings.snapshot().0.into_iter().map(|reading| Predicate::Present.truth(&reading, None));
    presence.chain(tests(policy).map(|(field, test)| test.truth(&readings[field], None))).collect()
}

/// Every constant at `path`, its neighbours and its other spellings, and a stray value of every type.
fn pool(policies: &[Arc<CompiledPolicy>], path: &str) -> Vec<Value> {
    let mut constants = BTreeSet::new();
    let mut items = BTreeSet::new();
    for policy in policies {
        let Some(id) = policy.vocabulary.id(path) else { continue };
        let field = &policy.vocabulary[id];
        let found = if field.kind() == FieldType::List { &mut items } else { &mut constants };
        found.extend(field.choices.iter().cloned().map(Scalar::Text));
        found.extend([field.min, field.max].into_iter().flatten().filter_map(model::Number::new).map(Scalar::Number));
        if let Reading::One(default) = &field.when_missing {
            found.insert(default.clone());
        }
        for (_, predicate) in tests(policy).filter(|(tested, _)| *tested == id) {
            match predicate {
                Predicate::Compare(_, constant) => found.extend([constant.clone()]),
                Predicate::Between(low, high) => found.extend([low.clone(), high.clone()]),
                Predicate::OneOf(values) | Predicate::NoneOf(values) | Predicate::Items(_, values) => {
                    found.extend(values.items.iter().cloned());
                }
                _ => {}
            }
        }
    }
    let strays = json!([null, true, false, 1, 0.5, "stray", "2026-06-15", "2026-06-15T12:00:00Z"]);
    let mut pool: Vec<Value> = serde_json::from_value(strays).expect("an array");
    pool.extend(constants.iter().flat_map(around));
    let items: BTreeSet<_> = items.iter().filter_map(Scalar::as_text).chain(["stray"]).collect();
    let capitals = items.iter().map(|item| item.to_uppercase());
    let items: Vec<_> =
        capitals.chain(items.iter().map(|item| item.to_string())).collect::<BTreeSet<_>>().into_iter().collect();
    let subset = |bits: usize| items.iter().enumerate().filter(move |(index, _)| bits >> index & 1 == 1);
    pool.extend((0..1 << items.len()).map(|bits| subset(bits).map(|(_, item)| item.as_str()).collect::<Value>()));
    pool
}

fn around(constant: &Scalar) -> Vec<Value> {
    let mut values = vec![constant.to_json()];
    match constant {
        Scalar::Number(number) => {
            let number = number.get();
            let near = [number.next_down(), number.next_up(), number - 1e-11, number + 1e-11];
            values.extend(near.into_iter().chain([number.ceil() - 1.0, number.floor() + 1.0]).map(Value::from));
        }
        Scalar::Text(text) => {
            let toggle = |at| {
                text.char_indices()
                    .map(
                        |(index, letter)| {
                            if index == at { letter.to_uppercase().collect() } else { letter.to_string() }
                        },
                    )
                    .collect::<String>()
            };
            values.extend(
                (0..text.len()).map(toggle).chain([text.to_uppercase(), text.replace('i', "İ")]).map(Value::from),
            );
        }
        _ => {}
    }
    let text = values[0].as_str().unwrap_or_default().to_owned();
    for step in [-1, 1] {
        values.extend(
            parse_date(&text).and_then(|date| date.checked_add(step.days()).ok()).map(|date| date.to_string().into()),
        );
        values.extend(
            parse_instant(&text).map(|instant| (instant + SignedDuration::from_nanos(step)).to_string().into()),
        );
    }
    values
}
