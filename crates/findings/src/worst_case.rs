//! The largest amount that can be approved with no person asked.

use messages::{Message, msg};
use serde::{Deserialize, Serialize};

/// Over the requests that the edited policy applies to, in either version, whichever policy approves them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WorstCase {
    /// The path of the policy's amount.
    pub path: String,
    pub before: Ceiling,
    pub after: Ceiling,
    /// "The largest Amount that can be approved with no person asked is still 50,000."
    pub sentence: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Ceiling {
    /// No request with an amount is approved.
    None,
    /// This amount is approved, and no larger one.
    Value(f64),
    /// Every approved amount is below this one.
    Below(f64),
    NoLimit,
    NotProved,
}

impl WorstCase {
    /// `field` is the label of the amount, and `number` writes one of its values.
    pub fn new(path: &str, field: Message, [before, after]: [Ceiling; 2], number: impl Fn(f64) -> String) -> Self {
        let parts = |ceiling: Ceiling| match ceiling {
            Ceiling::None => ("none", String::new()),
            Ceiling::Value(value) => ("value", number(value)),
            Ceiling::Below(value) => ("below", number(value)),
            Ceiling::NoLimit => ("no-limit", String::new()),
            Ceiling::NotProved => ("not-proved", String::new()),
        };
        let (kind, value) = parts(after);
        let sentence = if before == after {
            msg!("worst-case-same", kind = kind, field = field, value = value)
        } else {
            let now = msg!("worst-case-now", kind = kind, field = field, value = value);
            let (kind, value) = parts(before);
            Message::sentences([now, msg!("worst-case-before", kind = kind, value = value)])
        };
        Self { path: path.into(), before, after, sentence }
    }

    /// Whether a larger amount than before may be approved.
    pub fn may_be_higher(&self) -> bool {
        let height = |ceiling: Ceiling| match ceiling {
            Ceiling::None => Some((f64::NEG_INFINITY, false)),
            Ceiling::Below(value) => Some((value, false)),
            Ceiling::Value(value) => Some((value, true)),
            Ceiling::NoLimit => Some((f64::INFINITY, false)),
            Ceiling::NotProved => None,
        };
        height(self.before).zip(height(self.after)).is_none_or(|(before, after)| after > before)
    }
}
