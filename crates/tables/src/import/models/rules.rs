//! A model's result as rules, with the outcomes that the author maps its values to.

use std::collections::BTreeMap;

use messages::{Message, msg};
use model::{Condition, Outcome, Rule, Then};

use super::builder::{Builder, Built};
use super::value::{Json, NULL, Object, Row, Value, child_path};
use crate::import::logic::{NEVER, and};
use crate::import::{ImportOptions, Role};
use crate::{Correction, Doubts, Place, Question};

/// Results with more values than this are not offered for outcomes.
const WORDS: usize = 20;

#[derive(Default)]
pub struct Ruled {
    pub rules: Vec<Rule>,
    /// The values that each result can have, by its path, where those are few.
    pub words: BTreeMap<String, Vec<Json>>,
    /// The result whose values give the outcomes.
    pub deciding: Option<String>,
    pub doubts: Doubts,
}

pub fn word(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

pub fn outcome_of(value: &Json, options: &ImportOptions) -> Option<Outcome> {
    let word = word(value);
    let alike = || options.outcomes.iter().find(|(known, _)| known.to_lowercase() == word.to_lowercase());
    options.outcomes.get_key_value(&word).or_else(alike).map(|(_, outcome)| *outcome)
}

impl Builder {
    pub fn rules(&mut self, result: Value, options: &ImportOptions) -> Built<Ruled> {
        self.part = msg!("model-label-result").text();
        let mut rows = Vec::new();
        self.rule_rows(Row::always(result), &mut rows)?;
        while rows.pop_if(|row| row.value == NULL).is_some() {}
        let mut ruled = Ruled::default();
        let mut results = Vec::new();
        for row in &rows {
            let result = (row.value != NULL).then(|| self.result_of_rule(row.value.clone())).transpose()?;
            for (path, value) in result.iter().flat_map(|result| leaves(result, "")) {
                let words = ruled.words.entry(path).or_default();
                let new: Vec<_> = self.words(value).into_iter().filter(|it| !words.contains(it)).collect();
                words.extend(new.into_iter().take((WORDS + 1).saturating_sub(words.len())));
            }
            results.push(result);
        }
        ruled.words.retain(|_, words| !words.is_empty());
        ruled.choose(options);
        ruled.words.retain(|path, words| words.len() <= WORDS || ruled.deciding.as_ref() == Some(path));

        for (row, result) in rows.into_iter().zip(results) {
            let then = result.as_ref().map_or(Ok(Outcome::Reject.into()), |result| self.then(result))?;
            let rule = Rule { name: row.name.as_deref().map(String::from), when: row.when, then, ..Rule::default() };
            let mut all = result.iter().flat_map(|result| leaves(result, ""));
            match all.find(|(path, _)| ruled.deciding.as_ref() == Some(path)) {
                Some((_, value)) => ruled.rules.extend(self.by_outcome(rule, value, options)?),
                None => ruled.rules.push(rule),
            }
        }
        Ok(ruled)
    }

    /// A row for each case of the result. Where it is null, the model gives nothing.
    fn rule_rows(&mut self, row: Row, rows: &mut Vec<Row>) -> Built<()> {
        let Value::Cases(cases) = row.value else {
            rows.push(row);
            return Ok(());
        };
        let gap = self.has_gap(&cases).then(|| Row::always(NULL));
        for case in cases.rows.into_iter().chain(gap) {
            let when = and([row.when.clone(), case.when]);
            self.spend(when.tests().len())?;
            if when != NEVER && (row.when == Condition::ALWAYS || self.is_possible(&when)) {
                self.rule_rows(Row { name: case.name.or(row.name.clone()), when, value: case.value }, rows)?;
            }
        }
        Ok(())
    }

    fn words(&self, value: &Value) -> Vec<Json> {
        match value {
            Value::Constant(constant) if !constant.is_null() => vec![constant.clone()],
            _ => value.path().and_then(|path| self.facts.get(path)?.constants.clone()).unwrap_or_default(),
        }
    }

    /// `rule` once for each outcome that `value` can stand for.
    fn by_outcome(&mut self, rule: Rule, value: &Value, options: &ImportOptions) -> Built<Vec<Rule>> {
        let words = self.words(value);
        let mut rules = Vec::new();
        for outcome in Outcome::ALL {
            let mapped: Vec<_> = words.iter().filter(|it| outcome_of(it, options) == Some(outcome)).cloned().collect();
            if !mapped.is_empty() {
                let when = and([rule.when.clone(), self.among(value, &mapped)?]);
                rules.push(Rule { when, then: Then { outcome: Some(outcome), ..rule.then.clone() }, ..rule.clone() });
            }
        }
        let is_open =
            words.is_empty() || self.is_optional(value) || words.iter().any(|it| outcome_of(it, options).is_none());
        rules.extend(is_open.then_some(rule));
        Ok(rules)
    }
}

impl Ruled {
    /// Finds the result that the author names, or else the only one that has the words which are mapped.
    fn choose(&mut self, options: &ImportOptions) {
        let named = options.roles.iter().find(|(_, role)| **role == Role::Outcome).map(|(path, _)| path);
        let has = |path: &str, wanted: &str| {
            self.words[path].iter().any(|it| word(it).to_lowercase() == wanted.to_lowercase())
        };
        let mut fitting: Vec<_> = self.words.keys().filter(|path| named.is_none_or(|named| named == *path)).collect();
        if let Some(path) = named.filter(|_| fitting.is_empty() && !options.lenient) {
            self.doubts.problems.push(msg!("model-unknown-result", path = path));
        }
        for wanted in options.outcomes.keys() {
            if fitting.iter().any(|path| has(path, wanted)) {
                fitting.retain(|path| has(path, wanted));
            } else if !options.lenient {
                self.doubts.problems.push(msg!("import-unknown-output", word = wanted));
            }
        }
        match &fitting[..] {
            [only] if named.is_some() || !options.outcomes.is_empty() => self.deciding = Some((*only).clone()),
            [_, _, ..] if !options.outcomes.is_empty() => {
                let answer =
                    |path: &&String| (Message::verbatim(*path), Correction::Role((*path).clone(), Role::Outcome));
                let answers = fitting.iter().map(answer).collect();
                self.doubts.questions.push(Question { place: Place::File, text: msg!("ask-deciding-result"), answers });
            }
            _ => {}
        }
    }
}

fn leaves<'a>(object: &'a Object, path: &str) -> Vec<(String, &'a Value)> {
    let each = object.entries.iter().flat_map(|(key, value)| match value {
        Value::Object(inner) => leaves(inner, &child_path(path, key)),
        _ => vec![(child_path(path, key), value)],
    });
    each.collect()
}
