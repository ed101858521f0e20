//! Validates a policy and compiles it to the form that is evaluated.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::Timestamp;
use messages::{count, msg};
use serde::{Deserialize, Serialize};

use super::catalog::Listing;
use super::problem::{check_id, quoted};
use super::{
    AcceptedWarning, Comparison, Expr, FieldId, Guarantee, Invalid, Outcome, Outputs, Part, Policy, Predicate, Problem,
    Reason, Rule, Scalar, Then, ThenFormulas, Vocabulary, limits, parse_instant, request,
};

/// A finished [`Then`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompiledThen {
    pub outcome: Outcome,
    /// As it was written, with the names of its values in braces.
    pub message: Option<String>,
    /// The constant ones.
    pub outputs: Outputs,
    /// They name fields by id, so comparing them means something only within one policy.
    #[serde(skip)]
    pub formulas: Option<Arc<ThenFormulas>>,
}

#[derive(Clone, Debug)]
pub struct CompiledRule {
    pub source: Arc<Rule>,
    /// The number on its card, counted from 1.
    pub number: usize,
    pub when: Expr,
    pub then: CompiledThen,
    /// Only the catalog's rules give one.
    pub reason: Option<Reason>,
}

impl CompiledRule {
    /// Whether its `then` also goes to a request for which it is unknown: an unreadable parameter is an invalid one.
    pub fn takes_unknown(&self) -> bool {
        self.reason == Some(Reason::InvalidParams)
    }
}

#[derive(Clone, Debug)]
pub struct CompiledGuarantee {
    pub source: Guarantee,
    pub when: Expr,
}

#[derive(Clone, Debug)]
pub struct CompiledPolicy {
    pub source: Policy,
    pub vocabulary: Arc<Vocabulary>,
    pub valid_from: Option<Timestamp>,
    pub valid_until: Option<Timestamp>,
    /// `all` of a test on `now` for each end of the validity window, and lastly the scope.
    pub applies: Expr,
    pub rules: Vec<CompiledRule>,
    pub otherwise: Option<CompiledThen>,
    pub guarantees: Vec<CompiledGuarantee>,
    /// Only the action catalog has one.
    pub listing: Option<Arc<Listing>>,
}

impl CompiledPolicy {
    /// Whether it has a calculated field, items, or a calculated output or message.
    pub fn is_calculated(&self) -> bool {
        let mut thens = self.rules.iter().map(|rule| &rule.then).chain(&self.otherwise);
        self.vocabulary.has_calculations() || thens.any(|then| then.formulas.is_some())
    }
}

impl Policy {
    pub fn compile(&self) -> Result<CompiledPolicy, Invalid> {
        Invalid::unless_clear(self.compile_draft())
    }

    /// What a half-built policy means so far, and all its problems. Rules and guarantees that have one are left out.
    /// Without a usable scope, window and `otherwise` it means nothing yet.
    pub fn compile_draft(&self) -> (Option<CompiledPolicy>, Vec<Problem>) {
        let mut problems = Vec::new();
        let compiled = self.compile_into(&mut problems);
        (compiled, problems)
    }

    fn compile_into(&self, problems: &mut Vec<Problem>) -> Option<CompiledPolicy> {
        if self.rules.len() + self.tables.iter().map(|table| table.rules.len()).sum::<usize>() > limits::RULES {
            let cause = msg!("too-many-rules", limit = count(limits::RULES));
            problems.push(Problem::past_limit(Part::Key("rules".into()), cause));
            return None;
        }
        let vocabulary = Vocabulary::with_tables(&self.fields, &self.lists, &self.tables, problems);
        let valid_from = window_end("valid_from", self.valid_from.as_deref(), problems);
        let valid_until = window_end("valid_until", self.valid_until.as_deref(), problems);
        let scope = vocabulary.compile(&self.scope, &Part::Scope, problems);

        let mut ids = HashSet::new();
        let rules = self.rules.iter().zip(1..).filter_map(|(rule, number)| {
            let part = Part::Rule(rule.id.clone());
            let id = check_id(&rule.id, &mut ids, &part, problems);
            let when = vocabulary.compile(&rule.when, &part, problems);
            let then = compile_then(&rule.then, &vocabulary, part, problems);
            id.and(Some(CompiledRule { source: rule.clone(), number, when: when?, then: then?, reason: None }))
        });
        let rules = rules.collect();
        let otherwise = match &self.otherwise {
            Some(then) => compile_then(then, &vocabulary, Part::Otherwise, problems).map(Some),
            None => Some(None),
        };

        let mut ids = HashSet::new();
        let guarantees = self.guarantees.iter().filter_map(|guarantee| {
            let part = Part::Guarantee(guarantee.id.clone());
            let id = check_id(&guarantee.id, &mut ids, &part, problems);
            let when = vocabulary.compile(&guarantee.when, &part, problems)?;
            id.and(Some(CompiledGuarantee { source: guarantee.clone(), when }))
        });
        let guarantees = guarantees.collect();

        let faults = self.limits.iter().filter_map(|limit| limit.fault(&vocabulary));
        problems.extend(faults.map(|fault| Problem::new(Part::Key("limits".into()), fault)));
        problems.extend(AcceptedWarning::problems(&self.accepted_warnings));
        for test in &self.tests {
            if let Err(error) = request::parse(&serde_json::to_vec(&test.input).unwrap_or_default()) {
                problems.push(Problem::new(Part::Test(test.name.clone()), error.message()));
            }
        }

        let valid_from = valid_from?;
        let valid_until = valid_until?;
        let ends = [(Comparison::AtLeast, valid_from), (Comparison::Less, valid_until)];
        let window = ends.into_iter().filter_map(|(comparison, end)| {
            Some(Expr::Test(FieldId::NOW, Predicate::Compare(comparison, Scalar::Instant(end?))))
        });
        Some(CompiledPolicy {
            source: self.clone(),
            vocabulary: Arc::new(vocabulary),
            valid_from,
            valid_until,
            applies: Expr::All(window.chain([scope?]).collect()),
            rules,
            otherwise: otherwise?,
            guarantees,
            listing: None,
        })
    }
}

fn window_end(key: &str, written: Option<&str>, problems: &mut Vec<Problem>) -> Option<Option<Timestamp>> {
    let Some(written) = written else { return Some(None) };
    let instant = parse_instant(written);
    if instant.is_none() {
        let cause = msg!("bad-instant", text = quoted(written));
        problems.push(Problem::new(Part::Key(key.into()), cause));
    }
    instant.map(Some)
}

fn compile_then(then: &Then, vocabulary: &Vocabulary, part: Part, problems: &mut Vec<Problem>) -> Option<CompiledThen> {
    let formulas = then.is_calculated().then(|| vocabulary.compile_then(then, &part, problems));
    if then.outcome.is_none() {
        problems.push(Problem::left_blank(part, msg!("needs-outcome")));
    }
    let formulas = match formulas {
        Some(compiled) => Some(Arc::new(compiled?)),
        None => None,
    };
    Some(CompiledThen {
        outcome: then.outcome?,
        message: then.message.clone(),
        outputs: then.outputs.clone().into(),
        formulas,
    })
}
