//! Reports a question that the analysis could not settle. The message says which.
//!
//! A problem may be hidden behind it, so it never counts as a pass. A guarantee that is not proved stops a change
//! as a broken one does. Splitting a very large policy by scope, or comparing fewer fields with each other, helps.
//!
//! Example: a thousand or more rules that all overlap each other use up the work budget.

use findings::{Code, Finding};
use messages::{Message, count, msg};
use model::{CompiledRule, Key, Part};

/// How many rules of one policy get a finding of their own.
const LISTED: usize = 20;

/// What could not be settled.
pub enum Question {
    Rules,
    RuleDecides,
    RuleIsNeeded,
    Overlaps,
    EarlierMatches,
    Overridden,
    Advisory,
    Gap,
    RateLimit,
    Transitions,
    /// Whether the transition with this description can be taken.
    Transition(Message),
    /// Whether the guarantee with this name holds.
    Guarantee(Message),
    /// This many questions that have no finding of their own.
    Others(usize),
}

impl Question {
    fn message(self) -> Message {
        match self {
            Self::Rules => msg!("not-proven-rules"),
            Self::RuleDecides => msg!("not-proven-rule-decides"),
            Self::RuleIsNeeded => msg!("not-proven-rule-is-needed"),
            Self::Overlaps => msg!("not-proven-overlaps"),
            Self::EarlierMatches => msg!("not-proven-earlier-matches"),
            Self::Overridden => msg!("not-proven-overridden"),
            Self::Advisory => msg!("not-proven-advisory"),
            Self::Gap => msg!("not-proven-gap"),
            Self::RateLimit => msg!("not-proven-rate-limit"),
            Self::Transitions => msg!("not-proven-transitions"),
            Self::Transition(transition) => msg!("not-proven-transition", transition = transition),
            Self::Guarantee(name) => msg!("not-proven-guarantee", name = name),
            Self::Others(questions) => msg!("not-proven-others", questions = count(questions)),
        }
    }
}

pub fn finding(key: &Key, part: Part, question: Question) -> Finding {
    Finding::new(Code::NotProven, key, part, msg!("not-proven-title"), question.message())
}

pub fn policy(key: &Key, question: Question) -> Finding {
    finding(key, Part::Key("rules".into()), question)
}

pub fn rule(key: &Key, rule: &CompiledRule, question: Question) -> Finding {
    finding(key, Part::Rule(rule.source.id.clone()), question)
}

pub fn guarantee(key: &Key, id: &str, name: &Message) -> Finding {
    finding(key, Part::Guarantee(id.into()), Question::Guarantee(name.clone()))
}

/// Keeps the first few of these findings about one policy's rules, and replaces the rest by one that counts them.
pub fn shorten(findings: &mut Vec<Finding>) {
    let mut total = 0;
    let rest = findings.extract_if(.., |finding| {
        let is_about_rule = finding.code == Code::NotProven && matches!(finding.part, Part::Rule(_));
        total += usize::from(is_about_rule);
        is_about_rule && total > LISTED
    });
    if let Some(Finding { document, .. }) = rest.last() {
        findings.push(policy(&document, Question::Others(total - LISTED)));
    }
}
