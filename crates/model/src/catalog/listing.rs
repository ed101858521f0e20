//! What the catalog does that no rule can: it refuses parameters that it does not list, and sets the risk level.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use super::{Action, PARAMS, RISK_LEVEL, Risk};
use crate::request::{self, ACTION_NAME};
use crate::{CompiledPolicy, Decision, Key, Reason, Request, sentence};

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub key: Key,
    pub actions: BTreeMap<String, Listed>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub risk_level: Risk,
    pub parameters: BTreeSet<String>,
    pub takes_others: bool,
}

impl From<&Action> for Listed {
    fn from(Action { parameters: schema, risk_level, .. }: &Action) -> Self {
        let parameters = schema.properties.keys().cloned().collect();
        Self { risk_level: *risk_level, parameters, takes_others: schema.takes_others }
    }
}

impl Listed {
    /// The message for a request with any other parameter.
    pub fn refusal(&self) -> String {
        match Vec::from_iter(&self.parameters)[..] {
            [] => "This action takes no parameters".into(),
            ref names => format!("This action takes only {}", sentence::series(names, "and")),
        }
    }

    fn takes(&self, params: Option<&Value>) -> bool {
        let is_listed = |(name, value): (&String, &Value)| value.is_null() || self.parameters.contains(name);
        let are_listed = |params: &Value| params.as_object().is_some_and(|given| given.iter().all(is_listed));
        self.takes_others || params.is_none_or(are_listed)
    }
}

/// One action's request as the rules of `policies` must see it, or else its rejection. Without a catalog among them it
/// stays as it is.
pub fn admit<'a>(policies: &[Arc<CompiledPolicy>], request: &'a Request) -> Result<Cow<'a, Request>, Box<Decision>> {
    let found = policies
        .iter()
        .find_map(|policy| policy.listing.as_deref())
        .and_then(|listing| Some((&listing.key, listing.actions.get(request::get(request, ACTION_NAME)?.as_str()?)?)));
    let Some((key, listed)) = found else { return Ok(Cow::Borrowed(request)) };
    if !listed.takes(request::get(request, PARAMS)) {
        let (policy_id, message) = (Some(key.clone()), Some(listed.refusal()));
        return Err(Box::new(Decision { policy_id, message, ..Decision::rejected(Reason::InvalidParams) }));
    }
    let mut request = request.clone();
    request::set(&mut request, RISK_LEVEL, Some(listed.risk_level.name().into()));
    Ok(Cow::Owned(request))
}
