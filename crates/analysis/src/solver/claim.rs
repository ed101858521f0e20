//! The words for one thing that is said of a field.

use findings::Phrase;
use messages::{Message, msg};
use model::{FieldType, Op};

/// How a sentence about fields is to be worded.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// "Amount is at most 500".
    Plain,
    /// "Amount is **at most 500**", for a [`Phrase`].
    Emphasized,
    /// "Amount were **at most 500**", for a [`Phrase`].
    Hypothetical,
}

#[derive(Clone, Copy)]
pub enum ClaimKind {
    /// An operator, on a field of this type.
    Op(Op, FieldType),
    InList,
    /// The list has this one item.
    HasItem,
    Readable,
    Unreadable,
    /// The value is the whole complement, such as "above 5,000, up to 7,500".
    Range,
}

/// What is said of a field, without the field's name.
#[derive(Clone)]
pub struct Claim {
    pub kind: ClaimKind,
    /// Empty if the kind takes no value.
    pub value: Message,
    pub negated: bool,
}

/// English says "is" only once for several complements in a row: "is more than 5 and at most 10". It says it again
/// after a denial, which would seem to go on, and before a bare value, which would seem to be another field.
enum Wording {
    Complement(Message),
    WithVerb(Message),
}

impl Style {
    fn emphasize(self, words: Message) -> Message {
        if self == Self::Plain { words } else { Phrase::strong(words) }
    }
}

impl Claim {
    pub fn new(kind: ClaimKind, value: Message) -> Self {
        Self { kind, value, negated: false }
    }

    /// "above 5,000, up to 7,500", if `claims` are one or both ends of a range of numbers.
    pub fn range(claims: &[&Self]) -> Option<Self> {
        let end = |claim: &&Self| {
            let ClaimKind::Op(op, FieldType::Number | FieldType::Integer) = claim.kind else { return None };
            let value = &claim.value;
            let words = match op {
                Op::MoreThan => msg!("claim-above", value = value),
                Op::AtLeast => msg!("claim-at-least", kind = "number", value = value),
                Op::LessThan => msg!("claim-below", value = value),
                Op::AtMost if claims.len() > 1 => msg!("claim-up-to", value = value),
                _ => return None,
            };
            (!claim.negated).then_some(words)
        };
        let words = match &claims.iter().map(end).collect::<Option<Vec<_>>>()?[..] {
            [only] => only.clone(),
            [low, high] => msg!("claim-range", low = low, high = high),
            _ => return None,
        };
        Some(Self::new(ClaimKind::Range, words))
    }

    /// Its words. `after_complement` says whether the claim before it, of the same field, was a complement of "is"
    /// that another can follow, and is updated for the next claim.
    pub fn message(&self, style: Style, after_complement: &mut bool) -> Message {
        let wording = self.wording(style);
        let denies = self.negated || matches!(self.kind, ClaimKind::Op(Op::IsNot | Op::NoneOf, _));
        let is_bare = !self.negated && matches!(self.kind, ClaimKind::Op(Op::Is, _));
        let may_go_on = matches!(wording, Wording::Complement(_)) && !denies;
        let continues = std::mem::replace(after_complement, may_go_on) && !is_bare;
        let complement = match wording {
            Wording::WithVerb(words) => return words,
            Wording::Complement(words) if self.negated => style.emphasize(msg!("claim-not", complement = words)),
            Wording::Complement(words) => style.emphasize(words),
        };
        match style {
            Style::Hypothetical => msg!("claim-were", complement = complement),
            _ if continues => complement,
            _ => msg!("claim-is", complement = complement),
        }
    }

    fn wording(&self, style: Style) -> Wording {
        use Wording::{Complement, WithVerb};
        let value = &self.value;
        let object = || style.emphasize(value.clone());
        let form = match (style == Style::Hypothetical, self.negated) {
            (false, false) => "does",
            (false, true) => "does-not",
            (true, false) => "did",
            (true, true) => "did-not",
        };
        let (op, kind) = match self.kind {
            ClaimKind::Op(op, kind) => (op, kind.name()),
            ClaimKind::InList => return Complement(msg!("claim-in-list", value = value)),
            ClaimKind::HasItem => return WithVerb(msg!("claim-has", form = form, value = object())),
            ClaimKind::Range => return Complement(value.clone()),
            ClaimKind::Readable => return Complement(msg!("claim-readable")),
            ClaimKind::Unreadable => return Complement(msg!("claim-unreadable")),
        };
        match op {
            Op::IsPresent => Complement(msg!("claim-given")),
            Op::IsMissing => Complement(msg!("claim-missing")),
            Op::Is => Complement(msg!("claim-equal", value = value)),
            Op::IsNot => Complement(msg!("claim-not-equal", value = value)),
            Op::OneOf => Complement(msg!("claim-one-of", value = value)),
            Op::NoneOf => Complement(msg!("claim-none-of", value = value)),
            Op::LessThan => Complement(msg!("claim-less-than", kind = kind, value = value)),
            Op::AtMost => Complement(msg!("claim-at-most", kind = kind, value = value)),
            Op::MoreThan => Complement(msg!("claim-more-than", kind = kind, value = value)),
            Op::AtLeast => Complement(msg!("claim-at-least", kind = kind, value = value)),
            Op::Between => Complement(msg!("claim-between", value = value)),
            Op::During => Complement(msg!("claim-during", value = value)),
            Op::InIpRange => Complement(msg!("claim-in-ip-range", value = value)),
            Op::Contains => WithVerb(msg!("claim-contains", form = form, value = object())),
            Op::ContainsAny => WithVerb(msg!("claim-contains-any", form = form, value = object())),
            Op::StartsWith => WithVerb(msg!("claim-starts-with", form = form, value = object())),
            Op::EndsWith => WithVerb(msg!("claim-ends-with", form = form, value = object())),
            Op::HasAny => WithVerb(msg!("claim-has-any", form = form, value = object())),
            Op::HasAll => WithVerb(msg!("claim-has-all", form = form, value = object())),
            Op::HasNone => WithVerb(msg!("claim-has-none", form = form, value = object())),
            Op::Only => WithVerb(msg!("claim-has-only", form = form, value = object())),
        }
    }
}
