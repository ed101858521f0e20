//! Searching the log, newest first.
//!
//! Any index but that of time would slow every decision down. So a search reads the log a slice at a time: the database
//! passes over the rows whose text cannot match, and the rest are parsed and tested here.

use std::slice;

use jiff::Timestamp;
use messages::msg;
use model::{Answer, Decision, FieldType, Request, json, request, typed};
use serde::Serialize;
use serde_json::Value;
use wire::{ApiError, DecisionId, Filter, LogCursor, LoggedDecision, NamedCanary, Page, Result};

use crate::error::ensure;
use crate::log::{DecisionRow, read_decision};
use crate::masking::{Mask, MaskedValues};
use crate::store::{Json, Param as _, Store};

/// How many decisions one call looks through at most.
const SLICE: u32 = 50_000;
const TERM_CHARS: usize = 1000;

/// Values are tested as the viewer sees them, so no search tells what is behind a mask.
pub async fn search_log(
    store: &Store,
    mask: &Mask,
    filter: &Filter,
    before: Option<LogCursor>,
    most: u32,
) -> Result<Page<(LoggedDecision, MaskedValues), LogCursor>> {
    let term = SearchTerm::of(filter, mask)?;
    if let Some(SearchTerm { path: None, text, .. }) = term.as_ref().filter(|_| before.is_none()) {
        match read_decision(store, &DecisionId(text.to_string())).await {
            Ok(mut logged) => {
                let secrets = mask.conceal(&mut logged.request);
                return Ok(Page { items: vec![(logged, secrets)], next: None });
            }
            Err(ApiError::NotFound { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    let just_before = |at| LogCursor { at, id: DecisionId(String::new()) };
    let mut place = before.unwrap_or(just_before(filter.until.unwrap_or(Timestamp::MAX)));
    let from = filter.from.unwrap_or(Timestamp::UNIX_EPOCH);
    let db = &mut *store.read().await?;
    let end = "SELECT at FROM decisions WHERE at < $1 AND at >= $2 ORDER BY at DESC LIMIT 1 OFFSET $3";
    let end: Option<Timestamp> = sql!(end, place.at, from, SLICE).first(db).await?;

    let mut items = Vec::new();
    loop {
        // A request is kept as it was sent, and an escape in it can spell any text.
        let likely = sql!(
            r"SELECT * FROM decisions WHERE (at, id) < ($1, $2) AND at >= $3
                    AND ($4 = '' OR answer LIKE $4 ESCAPE '!') AND ($5 = '' OR answer LIKE $5 ESCAPE '!')
                    AND ($6 = '' OR answer LIKE $6 ESCAPE '!') AND ($7 = '' OR answer LIKE $7 ESCAPE '!')
                    AND ($8 = '' OR canary LIKE $8 ESCAPE '!')
                    AND ($9 = '' OR LOWER(REPLACE(request, '.', '')) LIKE LOWER($9) ESCAPE '!'
                        OR request LIKE $10 ESCAPE '!')
                  ORDER BY at DESC, id DESC LIMIT $11",
            place.at,
            place.id,
            end.unwrap_or(from),
            mentioning("decision", &filter.outcome),
            mentioning("policy_id", &filter.policy),
            mentioning("rule_id", &filter.rule),
            mentioning("fallback_reason", &filter.reason),
            mentioning("id", &filter.canary),
            term.as_ref().map(|term| containing(&term.required_text())).unwrap_or_default(),
            containing("\\"),
            most + 1,
        );
        let (rows, is_cut) = likely.some::<DecisionRow>(db).await?;
        let is_last = !is_cut && rows.len() <= most as usize;
        for mut logged in rows.into_iter().map(DecisionRow::into_logged) {
            let here = LogCursor { at: logged.now, id: logged.decision_id.clone() };
            let secrets = mask.conceal(&mut logged.request);
            if admits(filter, &logged.answer, logged.canary)
                && term.as_ref().is_none_or(|term| term.is_in(&logged.request))
            {
                if items.len() == most as usize {
                    return Ok(Page { next: cursor_after(&items), items });
                }
                items.push((logged, secrets));
            }
            place = here;
        }
        if is_last {
            return Ok(Page { items, next: end.map(just_before) });
        }
        if is_cut && !items.is_empty() {
            return Ok(Page { next: cursor_after(&items), items });
        }
    }
}

fn cursor_after(items: &[(LoggedDecision, MaskedValues)]) -> Option<LogCursor> {
    items.last().map(|(last, _)| LogCursor { at: last.now, id: last.decision_id.clone() })
}

pub fn admits(filter: &Filter, answer: &Answer, canary: Option<NamedCanary>) -> bool {
    fn meets<T: PartialEq>(wanted: &Option<T>, given: &Option<T>) -> bool {
        wanted.is_none() || wanted == given
    }
    let fits = |Decision { policy_id, rule_id, fallback_reason, .. }: &Decision| {
        meets(&filter.policy, policy_id) && meets(&filter.rule, rule_id) && meets(&filter.reason, fallback_reason)
    };
    meets(&filter.outcome, &Some(answer.decision.decision))
        && meets(&filter.canary, &canary.map(|canary| canary.id))
        && answer.each().iter().any(fits)
}

/// A pattern for JSON that this program wrote, with `value` under `key`. It is empty for no value.
fn mentioning(key: &str, value: &Option<impl Serialize>) -> String {
    value.as_ref().map(|value| containing(&format!("\"{key}\":{}", Json(value).to_sql()))).unwrap_or_default()
}

fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

/// What somebody typed to find a value.
struct SearchTerm<'a> {
    path: Option<&'a str>,
    text: &'a str,
    /// What `text` is as a number, or as yes or no.
    typed: Option<Value>,
}

impl<'a> SearchTerm<'a> {
    fn of(Filter { field, value, .. }: &'a Filter, mask: &Mask) -> Result<Option<Self>> {
        let Some(text) = value.as_deref().map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
        ensure(text.chars().count() <= TERM_CHARS, || ApiError::invalid(msg!("search-too-long", limit = TERM_CHARS)))?;
        if let Some(path) = field.as_ref().filter(|path| mask.hides(path)) {
            return Err(ApiError::forbidden(msg!("search-sensitive", field = path)));
        }
        let typed = typed::value(text, FieldType::Number).or_else(|_| typed::value(text, FieldType::Boolean)).ok();
        Ok(Some(Self { path: field.as_deref(), text, typed }))
    }

    /// Text that every matching request contains once its dots are removed, for the database to filter by. Without dots
    /// the digits of a number stay together, however it is written.
    fn required_text(&self) -> String {
        let bare = self.text.replace('.', "");
        match &self.typed {
            None => bare,
            Some(Value::Bool(_)) if self.text.len() > "yes".len() => bare,
            Some(Value::Number(_)) if bare.bytes().all(|byte| byte.is_ascii_digit()) => bare.trim_matches('0').into(),
            // It may be there as it was typed or as what it means, and the two have too little in common.
            Some(_) => String::new(),
        }
    }

    fn is_in(&self, request: &Request) -> bool {
        match self.path {
            None => request.values().any(|value| self.is_within(value)),
            Some(path) => {
                self.is_at(request, path)
                    || request::map_actions(request, |single| self.is_at(single, path)).contains(&true)
            }
        }
    }

    fn is_at(&self, request: &Request, path: &str) -> bool {
        let values = request::get_all(request, path).into_iter();
        let mut items = values.flat_map(|value| value.as_array().map_or(slice::from_ref(value), Vec::as_slice));
        let is_text = |item: &Value| item.as_str().is_some_and(|text| text.eq_ignore_ascii_case(self.text));
        items.any(|item| self.means(item) || is_text(item))
    }

    fn is_within(&self, value: &Value) -> bool {
        match value {
            Value::Object(inner) => inner.values().any(|value| self.is_within(value)),
            Value::Array(items) => items.iter().any(|value| self.is_within(value)),
            Value::String(text) => text.to_ascii_lowercase().contains(&self.text.to_ascii_lowercase()),
            _ => self.means(value),
        }
    }

    fn means(&self, value: &Value) -> bool {
        match (&self.typed, value) {
            (Some(term), given) => json::equal(term, given),
            // An id with more digits than a rule can read.
            (None, Value::Number(given)) => given.as_str() == self.text,
            (None, _) => false,
        }
    }
}
