//! Decisions as rows of a spreadsheet. Programs read this file, so it is English for every reader.

use messages::Language;
use model::{Answer, Decision, Field, Key, Request, request, sentence};
use serde_json::Value;

use crate::Error;
use crate::layout::outcome_word;
use crate::sheet::csv::{self, escape_formula};

/// What is said of a decision itself, in the order of [`decision_cells`].
const DECISION_HEADINGS: [&str; 5] = ["outcome", "policy", "rule", "message", "outputs"];

/// One decision. Its cells are `leading`, the decision, its actions, the value of each field, the request as JSON, and
/// `trailing`.
pub struct Row<'a> {
    pub leading: Vec<String>,
    pub answer: &'a Answer,
    pub request: &'a Request,
    pub trailing: Vec<String>,
}

/// The start of a file of [`Row`]s.
pub fn headings(leading: &[&str], fields: &[Field], trailing: &[&str]) -> Result<Vec<u8>, Error> {
    let own = DECISION_HEADINGS.into_iter().chain(["fallback reason", "actions asked for", "deciding action"]);
    let values = fields.iter().map(|field| field.label()).chain(["Request"]).chain(trailing.iter().copied());
    let all = leading.iter().map(|heading| heading.to_string()).chain(own.map(sentence::capitalised));
    let mut out = csv::MARK.to_vec();
    csv::write(&mut out, &[all.chain(values.map(String::from)).map(|heading| escape_formula(&heading)).collect()])?;
    Ok(out)
}

/// Of a plan or of candidates, the fields have the values of the action that gave the answer.
pub fn rows<'a>(rows: impl Iterator<Item = Row<'a>>, fields: &[Field]) -> Result<Vec<u8>, Error> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let rows = rows.map(|Row { leading, answer, request, trailing }| {
        let reason = answer.decision.fallback_reason.and_then(|reason| serde_json::to_value(reason).ok());
        let name = |single: &Request| request::get(single, request::ACTION_NAME).map(plain).unwrap_or_default();
        let names = request::map_actions(request, name);
        let chosen = answer.step.map(|step| ("Step", step)).or(answer.candidate.map(|place| ("Candidate", place)));
        let deciding = chosen.map(|(noun, place)| format!("{noun} {} of {}", place + 1, answer.each().len()));
        let single = chosen.and_then(|(_, place)| request::single(request, place));
        // The field of an item has one value for each item.
        let values = fields.iter().map(|field| {
            let found = request::get_all(single.as_ref().unwrap_or(request), &field.path).into_iter();
            Some(Vec::from_iter(found.filter(|value| !value.is_null()).map(plain)).join("; "))
        });
        let whole = Value::Object(request.clone()).to_string();
        let rest = [reason.as_ref().map(plain), Some(names.join("; ")), deciding].into_iter().chain(values);
        let rest = rest.map(Option::unwrap_or_default).chain([whole]).chain(trailing).map(|cell| escape_formula(&cell));
        leading.iter().map(|cell| escape_formula(cell)).chain(decision_cells(&answer.decision)).chain(rest).collect()
    });
    let mut out = Vec::new();
    csv::write(&mut out, &Vec::from_iter(rows))?;
    Ok(out)
}

fn decision_cells(decision: &Decision) -> [String; 5] {
    let unreadable = Some(format!("Missing or unreadable: {}", decision.fields.join(", ")));
    let message = unreadable.filter(|_| !decision.fields.is_empty()).or(decision.message.clone());
    let outputs: Vec<_> =
        decision.outputs.iter().map(|(name, given)| sentence::output(name, given).render(Language::English)).collect();
    let policy = decision.policy_id.as_ref().map(Key::as_str);
    let rule = decision.rule_id.as_deref();
    [Some(outcome_word(decision.decision).as_str()), policy, rule, message.as_deref(), Some(&outputs.join("; "))]
        .map(|text| escape_formula(text.unwrap_or_default()))
}
