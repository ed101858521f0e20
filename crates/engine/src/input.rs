//! A request as regorus reads it.

use std::collections::BTreeMap;

use model::{Clock, NOW, Request};
use regorus::Value;
use serde_json::Value as Json;

/// `request`, with `now` in nanoseconds, or `null` if it is unreadable.
pub fn of(request: &Request, clock: Clock) -> Value {
    let mut entries = object(request);
    entries.insert(NOW.into(), clock.now(request).map_or(Value::Null, |now| now.as_nanosecond().into()));
    entries.into()
}

fn object(entries: &Request) -> BTreeMap<Value, Value> {
    entries.iter().map(|(key, entry)| (key.as_str().into(), value(entry))).collect()
}

/// regorus's own conversion goes through text, and turns a failure into an undefined value.
fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => (*value).into(),
        Json::Number(number) => {
            number.as_i64().map(Value::from).or(number.as_f64().map(Value::from)).unwrap_or(Value::Undefined)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(value).collect::<Vec<_>>().into(),
        Json::Object(entries) => object(entries).into(),
    }
}
