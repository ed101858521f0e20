//! Decisions as rows of a spreadsheet.

use model::grid::quoting;
use model::{Decision, Field, Key, Request, request, sentence};
use serde_json::Value;

use crate::Error;
use crate::sheet::csv;

/// What is said of a decision itself, in the order of [`decision_cells`].
pub(crate) const DECISION_HEADINGS: [&str; 5] = ["outcome", "policy", "rule", "message", "outputs"];

/// The start of a file whose rows begin with cells under `leading`.
pub fn headings(leading: &[&str], fields: &[Field]) -> Result<Vec<u8>, Error> {
    let own = DECISION_HEADINGS.into_iter().chain(["fallback reason"]).map(sentence::capitalised);
    let values = fields.iter().map(|field| field.label().to_owned()).chain(["Request".into()]);
    let all = leading.iter().map(|heading| heading.to_string()).chain(own).chain(values);
    let mut out = csv::MARK.to_vec();
    csv::write(&mut out, &[all.map(|heading| inert(&heading)).collect()])?;
    Ok(out)
}

/// Each row is its leading cells, the decision, the request's value for each of `fields`, and the request as JSON.
pub fn rows<'a>(
    rows: impl Iterator<Item = (Vec<String>, &'a Decision, &'a Request)>,
    fields: &[Field],
) -> Result<Vec<u8>, Error> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let rows = rows.map(|(leading, decision, request)| {
        let reason = decision.fallback_reason.and_then(|reason| serde_json::to_value(reason).ok());
        let values = fields.iter().map(|field| request::get(request, &field.path));
        let whole = Value::Object(request.clone());
        let rest = [reason.as_ref()].into_iter().chain(values).chain([Some(&whole)]);
        let rest = rest.map(|value| inert(&value.map(plain).unwrap_or_default()));
        leading.iter().map(|cell| inert(cell)).chain(decision_cells(decision)).chain(rest).collect()
    });
    let mut out = Vec::new();
    csv::write(&mut out, &Vec::from_iter(rows))?;
    Ok(out)
}

pub(crate) fn decision_cells(decision: &Decision) -> [String; 5] {
    let unreadable = Some(format!("Missing or unreadable: {}", decision.fields.join(", ")));
    let message = unreadable.filter(|_| !decision.fields.is_empty()).or(decision.message.clone());
    let outputs: Vec<_> = decision.outputs.iter().map(|(name, given)| sentence::output(name, given)).collect();
    let (policy, rule) = (decision.policy_id.as_ref().map(Key::as_str), decision.rule_id.as_deref());
    [Some(decision.decision.label()), policy, rule, message.as_deref(), Some(&outputs.join("; "))]
        .map(|text| inert(text.unwrap_or_default()))
}

/// `text` as a cell that no spreadsheet runs.
pub(crate) fn inert(text: &str) -> String {
    if text.is_empty() || text.parse::<f64>().is_ok_and(f64::is_finite) { text.into() } else { quoting::write(text) }
}
