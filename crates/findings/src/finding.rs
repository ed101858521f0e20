//! What a check reports.

use messages::{Message, msg};
use model::machine::Event;
use model::{Edit, Key, Part, Request, WarningKey};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    ImpossibleRule,
    ShadowedRule,
    RedundantRule,
    Overlap,
    Gap,
    BrokenGuarantee,
    FailingTest,
    FieldConflict,
    OverriddenRule,
    ReversedValidity,
    IneffectiveRateLimit,
    WeakenedRule,
    UnusedLine,
    UnusedValue,
    DivisionByZero,
    Advisory,
    NotProven,
    ImpossibleTransition,
    UnreachableState,
    DeadEnd,
    RefusableTimeout,
    WaitsForever,
    UnknownAction,
    UntiedAction,
}

/// The most serious comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub document: Key,
    /// The id of the rule, guarantee, state or transition, the name of the test or the path of the field.
    pub subject: Option<String>,
    pub related: Vec<String>,
    /// "This rule can never decide." The message follows it.
    pub title: Message,
    pub message: Message,
    pub example: Option<Example>,
    /// The id of the advisory pack's entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advisory: Option<String>,
    /// Where the canvas shows it.
    pub part: Part,
    /// The path to the condition concerned, for [`Condition::at`](model::Condition::at).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    /// The published policies already have this finding, so the change that is being checked did not cause it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inherited: bool,
    /// The reason for which its document accepts it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// Of an overlap, those of `related` that give a more lenient outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_lenient: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Example {
    Request(Request),
    /// Events to send to a new instance of the machine.
    Events(Vec<Event>),
}

impl From<Request> for Example {
    fn from(request: Request) -> Self {
        Self::Request(request)
    }
}

/// An edit of the finding's document that resolves the finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fix {
    pub label: Message,
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    pub edit: Edit,
    /// It is proved to change no decision, not even on a missing or unreadable value.
    pub safe: bool,
}

impl Code {
    /// The name in JSON and in the manual.
    pub fn name(self) -> &'static str {
        match self {
            Self::ImpossibleRule => "impossible-rule",
            Self::ShadowedRule => "shadowed-rule",
            Self::RedundantRule => "redundant-rule",
            Self::Overlap => "overlap",
            Self::Gap => "gap",
            Self::BrokenGuarantee => "broken-guarantee",
            Self::FailingTest => "failing-test",
            Self::FieldConflict => "field-conflict",
            Self::OverriddenRule => "overridden-rule",
            Self::ReversedValidity => "reversed-validity",
            Self::IneffectiveRateLimit => "ineffective-rate-limit",
            Self::WeakenedRule => "weakened-rule",
            Self::UnusedLine => "unused-line",
            Self::UnusedValue => "unused-value",
            Self::DivisionByZero => "division-by-zero",
            Self::Advisory => "advisory",
            Self::NotProven => "not-proven",
            Self::ImpossibleTransition => "impossible-transition",
            Self::UnreachableState => "unreachable-state",
            Self::DeadEnd => "dead-end",
            Self::RefusableTimeout => "refusable-timeout",
            Self::WaitsForever => "waits-forever",
            Self::UnknownAction => "unknown-action",
            Self::UntiedAction => "untied-action",
        }
    }

    pub fn severity(self) -> Severity {
        use Code::*;
        match self {
            ImpossibleRule | ShadowedRule | BrokenGuarantee | FailingTest | FieldConflict => Severity::Error,
            RedundantRule | OverriddenRule | Advisory | NotProven => Severity::Warning,
            ImpossibleTransition | UnreachableState | DeadEnd => Severity::Error,
            RefusableTimeout | WaitsForever | UnknownAction | UntiedAction => Severity::Warning,
            ReversedValidity | IneffectiveRateLimit | WeakenedRule => Severity::Warning,
            UnusedLine | UnusedValue | DivisionByZero => Severity::Warning,
            Overlap | Gap => Severity::Note,
        }
    }
}

impl Severity {
    /// The name in JSON and in the manual.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }

    pub fn label(self) -> Message {
        match self {
            Self::Error => msg!("severity-error"),
            Self::Warning => msg!("severity-warning"),
            Self::Note => msg!("severity-note"),
        }
    }
}

impl Finding {
    pub fn new(code: Code, document: &Key, part: Part, title: Message, message: Message) -> Self {
        Self {
            code,
            severity: code.severity(),
            document: document.clone(),
            subject: part.subject(),
            related: Vec::new(),
            title,
            message,
            example: None,
            advisory: None,
            part,
            condition: None,
            fixes: Vec::new(),
            inherited: false,
            accepted: None,
            more_lenient: Vec::new(),
        }
    }

    pub fn with_events(self, events: Vec<Event>) -> Self {
        Self { example: Some(Example::Events(events)), ..self }
    }

    /// The title, and then the message.
    pub fn sentences(&self) -> Message {
        Message::sentences([self.title.clone(), self.message.clone()])
    }

    /// Its example, if it is about a machine.
    pub fn events(&self) -> Option<&[Event]> {
        if let Some(Example::Events(events)) = &self.example { Some(events) } else { None }
    }

    /// Its example, if it is about a policy.
    pub fn request(&self) -> Option<&Request> {
        if let Some(Example::Request(request)) = &self.example { Some(request) } else { None }
    }

    /// Whether it is of a kind that must not go live: an error, or a guarantee that could not be proved.
    pub fn is_grave(&self) -> bool {
        self.severity == Severity::Error || self.code == Code::NotProven && matches!(self.part, Part::Guarantee(_))
    }

    /// Whether it is more than a description of how first-match works. Of the notes, only an overlap with a more
    /// lenient rule is.
    pub fn is_notable(&self) -> bool {
        self.severity != Severity::Note || !self.more_lenient.is_empty()
    }

    /// Whether it is shown to somebody who has not asked for everything.
    pub fn needs_attention(&self) -> bool {
        self.is_notable() && self.accepted.is_none()
    }

    pub fn can_be_accepted(&self) -> bool {
        self.is_notable() && !self.is_grave()
    }

    /// What an acceptance names it by.
    pub fn warning_key(&self) -> WarningKey {
        WarningKey { code: self.code.name().into(), subject: self.subject.clone(), advisory: self.advisory.clone() }
    }
}
