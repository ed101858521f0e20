//! Requests: reading one within the limits, and deciding an agent's candidates or plan one action at a time.

use std::cmp::Reverse;

use serde_json::{Map, Value, json};

use crate::{Answer, Decision, Outcome, Reason, json, limits};

pub type Request = Map<String, Value>;

pub const ACTION: &str = "action";
/// The path of the action's name, by which policies are usually scoped.
pub const ACTION_NAME: &str = "action.name";
pub const CANDIDATES: &str = "action_candidates";
pub const STEPS: &str = "plan_steps";
/// Stands in place of a sensitive value for those who may not see it.
pub const MASKED: &str = "••••••";

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("the request is larger than the limit of 1 MiB")]
    TooLarge,
    #[error("the request is not usable JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the request is not a JSON object")]
    NotAnObject,
    #[error("`{0}` has more entries than the limit of {limit}", limit = limits::REQUEST_ACTIONS)]
    TooManyActions(&'static str),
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

/// The request for each action in `request`, in order. There is none if its actions cannot be told apart.
pub fn singles(request: &Request) -> Vec<Request> {
    let mut singles = Vec::new();
    answer_with(request, |single| {
        singles.push(single.clone());
        Decision::rejected(Reason::NoPolicy)
    });
    singles
}

/// Answers `request`, calling `decide` once for each action in it. What `decide` gets has neither list.
pub fn answer_with(request: &Request, mut decide: impl FnMut(&Request) -> Decision) -> Answer {
    let given: Vec<_> = [ACTION, CANDIDATES, STEPS].into_iter().filter(|key| get(request, key).is_some()).collect();
    let unreadable = || Decision::unreadable(given.iter().map(|key| key.to_string()).collect()).into();
    let key = match given[..] {
        [] | [ACTION] => return decide(request).into(),
        [key] => key,
        _ => return unreadable(),
    };
    let mut single = request.clone();
    let entries = match single.remove(key) {
        Some(Value::Array(entries)) if !entries.is_empty() && entries.iter().all(Value::is_object) => entries,
        _ => return unreadable(),
    };
    let decisions: Vec<_> = entries
        .into_iter()
        .map(|entry| {
            let action = if key == STEPS { json!({"name": entry["tool"], "params": entry["params"]}) } else { entry };
            single.insert(ACTION.into(), action);
            decide(&single)
        })
        .collect();

    if key == STEPS {
        let step = (0..decisions.len()).min_by_key(|&step| Reverse(decisions[step].decision)).unwrap_or(0);
        let answer = Answer::from(decisions[step].clone());
        Answer { step: Some(step), steps: decisions, ..answer }
    } else {
        let candidate = decisions.iter().position(|decision| decision.decision != Outcome::Reject).unwrap_or(0);
        let answer = Answer::from(decisions[candidate].clone());
        Answer { candidate: Some(candidate), candidates: decisions, ..answer }
    }
}
