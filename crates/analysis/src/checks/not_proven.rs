//! Reports a question that the analysis could not settle. The message says which.
//!
//! It stands where a finding might have stood, so it is never a pass. A guarantee that is not proved stops a change
//! as a broken one does. Splitting a very large policy by scope, or comparing fewer fields with each other, helps.
//!
//! Example: a thousand or more rules that all overlap each other use up the work budget.

use model::{CompiledRule, Key, Part, sentence};

use crate::{Code, Finding};

const TITLE: &str = "This could not be checked.";

/// How many rules of one policy get a finding of their own.
const LISTED: usize = 20;

pub fn finding(key: &Key, part: Part, question: &str) -> Finding {
    Finding::new(Code::NotProven, key, part, TITLE, format!("The analysis could not settle {question}."))
}

pub fn policy(key: &Key, question: &str) -> Finding {
    finding(key, Part::Key("rules".into()), question)
}

pub fn rule(key: &Key, rule: &CompiledRule, question: &str) -> Finding {
    finding(key, Part::Rule(rule.source.id.clone()), question)
}

pub fn guarantee(key: &Key, id: &str, name: &str) -> Finding {
    finding(key, Part::Guarantee(id.into()), &format!("whether “{name}” holds"))
}

/// Leaves the first few of one policy's findings about rules, and counts the rest in one.
pub fn shorten(findings: &mut Vec<Finding>) {
    let mut count = 0;
    let rest = findings.extract_if(.., |finding| {
        let is_about_rule = finding.code == Code::NotProven && matches!(finding.part, Part::Rule(_));
        count += usize::from(is_about_rule);
        is_about_rule && count > LISTED
    });
    if let Some(Finding { document, .. }) = rest.last() {
        findings
            .push(policy(&document, &format!("{} about other rules", sentence::counted(count - LISTED, "question"))));
    }
}
