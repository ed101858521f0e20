//! Requests: reading one within the limits, and deciding an agent's candidates or plan one action at a time.

use messages::{Message, msg};
use serde_json::{Map, Value};

use super::{Answer, Decision, json, limits};

pub type Request = Map<String, Value>;

/// The path of the date-time field that every document has without declaring it.
pub const NOW: &str = "now";
pub const ACTION: &str = "action";
/// The path of the action's name, by which policies are usually scoped.
pub const ACTION_NAME: &str = "action.name";
pub const CANDIDATES: &str = "action_candidates";
pub const STEPS: &str = "plan_steps";
/// Stands in place of a sensitive value for those who may not see it.
pub const MASKED: &str = "••••••";

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum RequestError {
    TooLarge,
    Json(#[from] serde_json::Error),
    NotAnObject,
    /// The key of the list that is too long.
    TooManyActions(&'static str),
}

impl RequestError {
    pub fn message(&self) -> Message {
        match self {
            Self::TooLarge => msg!("request-too-large"),
            Self::Json(error) => msg!("request-not-json", cause = error.to_string()),
            Self::NotAnObject => msg!("request-not-object"),
            Self::TooManyActions(key) => msg!("request-too-many-actions", key = key, limit = limits::REQUEST_ACTIONS),
        }
    }
}

pub fn parse(bytes: &[u8]) -> Result<Request, RequestError> {
    if bytes.len() > limits::REQUEST_BYTES {
        return Err(RequestError::TooLarge);
    }
    let Value::Object(request) = json::parse(bytes, limits::REQUEST_LEVELS)? else {
        return Err(RequestError::NotAnObject);
    };
    let too_many = |key: &&str| {
        request.get(*key).and_then(Value::as_array).is_some_and(|actions| actions.len() > limits::REQUEST_ACTIONS)
    };
    match [CANDIDATES, STEPS].into_iter().find(too_many) {
        Some(key) => Err(RequestError::TooManyActions(key)),
        None => Ok(request),
    }
}

/// The value at a dotted `path`, unless it is absent or `null`.
pub fn get<'a>(request: &'a Request, path: &str) -> Option<&'a Value> {
    let mut keys = path.split('.');
    let first = request.get(keys.next()?)?;
    keys.try_fold(first, |value, key| value.as_object()?.get(key)).filter(|value| !value.is_null())
}

/// The values at a dotted `path`, which may lead through the items of arrays.
pub fn get_all<'a>(request: &'a Request, path: &str) -> Vec<&'a Value> {
    let mut keys = path.split('.');
    let first = Vec::from_iter(keys.next().and_then(|key| request.get(key)));
    keys.fold(first, |found, key| {
        let holders = found.into_iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        holders.filter_map(|holder| holder.get(key)).collect()
    })
}

/// Puts `value` at a dotted `path`, making objects on the way. `None` removes it, and the objects left empty.
pub fn set(request: &mut Request, path: &str, value: Option<Value>) {
    let (key, value) = match path.split_once('.') {
        None => (path, value),
        Some((key, rest)) => {
            let mut inner = match request.remove(key) {
                Some(Value::Object(inner)) => inner,
                _ => Map::new(),
            };
            set(&mut inner, rest, value);
            (key, (!inner.is_empty()).then_some(Value::Object(inner)))
        }
    };
    match value {
        Some(value) => request.insert(key.into(), value),
        None => request.remove(key),
    };
}

/// The request for the action at `place`. There is none if the actions cannot be told apart.
pub fn single(request: &Request, place: usize) -> Option<Request> {
    match Actions::of(request) {
        Actions::One => (place == 0).then(|| request.clone()),
        Actions::Listed(key, entries) => entries.get(place).map(|entry| {
            let mut single = without(request, key);
            single.insert(ACTION.into(), action(key, entry));
            single
        }),
        Actions::Unreadable(_) => None,
    }
}

/// Calls `visit` with the request for each action, which has neither list. They are all one copy, changed in place.
pub fn map_actions<T>(request: &Request, mut visit: impl FnMut(&Request) -> T) -> Vec<T> {
    match Actions::of(request) {
        Actions::One => vec![visit(request)],
        Actions::Listed(key, entries) => {
            let mut single = without(request, key);
            let each = entries.iter().map(|entry| {
                single.insert(ACTION.into(), action(key, entry));
                visit(&single)
            });
            each.collect()
        }
        Actions::Unreadable(_) => Vec::new(),
    }
}

/// Answers `request`, calling `decide` once for each action in it. What `decide` gets has neither list.
pub fn answer_with(request: &Request, mut decide: impl FnMut(&Request) -> Decision) -> Answer {
    match Actions::of(request) {
        Actions::One => decide(request).into(),
        Actions::Listed(STEPS, _) => Answer::of_steps(map_actions(request, decide)),
        Actions::Listed(..) => Answer::of_candidates(map_actions(request, decide)),
        Actions::Unreadable(keys) => Decision::unreadable(keys.into_iter().map(String::from).collect()).into(),
    }
}

/// Where a request has its actions.
enum Actions<'a> {
    One,
    /// One or more objects, under this key.
    Listed(&'static str, &'a [Value]),
    /// The keys that are at fault.
    Unreadable(Vec<&'static str>),
}

impl<'a> Actions<'a> {
    fn of(request: &'a Request) -> Self {
        let given: Vec<_> = [ACTION, CANDIDATES, STEPS].into_iter().filter(|key| get(request, key).is_some()).collect();
        match given[..] {
            [] | [ACTION] => Self::One,
            [key] => match &request[key] {
                Value::Array(entries) if !entries.is_empty() && entries.iter().all(Value::is_object) => {
                    Self::Listed(key, entries)
                }
                _ => Self::Unreadable(given),
            },
            _ => Self::Unreadable(given),
        }
    }
}

fn without(request: &Request, list: &str) -> Request {
    request.iter().filter(|(key, _)| *key != list).map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn action(list: &str, entry: &Value) -> Value {
    match list {
        STEPS => Value::from_iter([("name", entry["tool"].clone()), ("params", entry["params"].clone())]),
        _ => entry.clone(),
    }
}
