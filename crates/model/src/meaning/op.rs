//! The operators of a test: each one's name, field types, operand, negation and label.
//!
//! What an operator computes is its [`Predicate`](crate::meaning::Predicate).

use messages::{Message, msg};
use serde::{Deserialize, Serialize};

use super::{Comparison, FieldType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Is,
    IsNot,
    OneOf,
    NoneOf,
    LessThan,
    AtMost,
    MoreThan,
    AtLeast,
    Between,
    Contains,
    ContainsAny,
    StartsWith,
    EndsWith,
    InIpRange,
    HasAny,
    HasAll,
    HasNone,
    Only,
    During,
    IsPresent,
    IsMissing,
}

/// What a test gives its operator to compare the field with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandShape {
    None,
    One,
    /// An array of a low and a high value.
    Range,
    /// An array of alternatives, or a named list.
    Many,
    /// A [`WindowSpec`](crate::meaning::WindowSpec).
    Window,
}

/// The field types that an operator applies to.
enum FieldTypes {
    All,
    /// Every type but `list` and `items`.
    Scalars,
    /// Text, numbers and dates, whose values can be listed.
    Enumerable,
    Ordered,
    Exactly(FieldType),
}

struct Signature {
    name: &'static str,
    field_types: FieldTypes,
    operand: OperandShape,
}

impl Op {
    pub const ALL: [Self; 21] = {
        use Op::*;
        [
            Is,
            IsNot,
            OneOf,
            NoneOf,
            LessThan,
            AtMost,
            MoreThan,
            AtLeast,
            Between,
            Contains,
            ContainsAny,
            StartsWith,
            EndsWith,
            InIpRange,
            HasAny,
            HasAll,
            HasNone,
            Only,
            During,
            IsPresent,
            IsMissing,
        ]
    };

    fn signature(self) -> Signature {
        let (name, field_types, operand) = match self {
            Self::Is => ("is", FieldTypes::Scalars, OperandShape::One),
            Self::IsNot => ("is_not", FieldTypes::Scalars, OperandShape::One),
            Self::OneOf => ("one_of", FieldTypes::Enumerable, OperandShape::Many),
            Self::NoneOf => ("none_of", FieldTypes::Enumerable, OperandShape::Many),
            Self::LessThan => ("less_than", FieldTypes::Ordered, OperandShape::One),
            Self::AtMost => ("at_most", FieldTypes::Ordered, OperandShape::One),
            Self::MoreThan => ("more_than", FieldTypes::Ordered, OperandShape::One),
            Self::AtLeast => ("at_least", FieldTypes::Ordered, OperandShape::One),
            Self::Between => ("between", FieldTypes::Ordered, OperandShape::Range),
            Self::Contains => ("contains", FieldTypes::Exactly(FieldType::Text), OperandShape::One),
            Self::ContainsAny => ("contains_any", FieldTypes::Exactly(FieldType::Text), OperandShape::Many),
            Self::StartsWith => ("starts_with", FieldTypes::Exactly(FieldType::Text), OperandShape::One),
            Self::EndsWith => ("ends_with", FieldTypes::Exactly(FieldType::Text), OperandShape::One),
            Self::InIpRange => ("in_ip_range", FieldTypes::Exactly(FieldType::Text), OperandShape::Many),
            Self::HasAny => ("has_any", FieldTypes::Exactly(FieldType::List), OperandShape::Many),
            Self::HasAll => ("has_all", FieldTypes::Exactly(FieldType::List), OperandShape::Many),
            Self::HasNone => ("has_none", FieldTypes::Exactly(FieldType::List), OperandShape::Many),
            Self::Only => ("only", FieldTypes::Exactly(FieldType::List), OperandShape::Many),
            Self::During => ("during", FieldTypes::Exactly(FieldType::Datetime), OperandShape::Window),
            Self::IsPresent => ("is_present", FieldTypes::All, OperandShape::None),
            Self::IsMissing => ("is_missing", FieldTypes::All, OperandShape::None),
        };
        Signature { name, field_types, operand }
    }

    /// The name in documents.
    pub fn name(self) -> &'static str {
        self.signature().name
    }

    /// The words between a field of type `kind` and its value, such as "is at most" or "is on or before".
    pub fn label(self, kind: FieldType) -> Message {
        match self {
            Self::Is => msg!("op-is", kind = kind.family().name()),
            Self::IsNot => msg!("op-is-not", kind = kind.family().name()),
            Self::OneOf => msg!("op-one-of"),
            Self::NoneOf => msg!("op-none-of"),
            Self::LessThan => msg!("op-less-than", kind = kind.family().name()),
            Self::AtMost => msg!("op-at-most", kind = kind.family().name()),
            Self::MoreThan => msg!("op-more-than", kind = kind.family().name()),
            Self::AtLeast => msg!("op-at-least", kind = kind.family().name()),
            Self::Between => msg!("op-between"),
            Self::Contains => msg!("op-contains"),
            Self::ContainsAny => msg!("op-contains-any"),
            Self::StartsWith => msg!("op-starts-with"),
            Self::EndsWith => msg!("op-ends-with"),
            Self::InIpRange => msg!("op-in-ip-range"),
            Self::HasAny => msg!("op-has-any"),
            Self::HasAll => msg!("op-has-all"),
            Self::HasNone => msg!("op-has-none"),
            Self::Only => msg!("op-only"),
            Self::During => msg!("op-during"),
            Self::IsPresent => msg!("op-is-present"),
            Self::IsMissing => msg!("op-is-missing"),
        }
    }

    pub fn applies_to(self, kind: FieldType) -> bool {
        match self.signature().field_types {
            FieldTypes::All => true,
            FieldTypes::Scalars => !matches!(kind, FieldType::List | FieldType::Items),
            FieldTypes::Enumerable => matches!(kind.family(), FieldType::Text | FieldType::Number | FieldType::Date),
            FieldTypes::Ordered => kind.is_ordered(),
            FieldTypes::Exactly(only) => kind == only,
        }
    }

    pub fn operand_shape(self) -> OperandShape {
        self.signature().operand
    }

    /// The operator to write in place of `not` around this one. "At least" is not written for "not less than", since
    /// an author would not recognise it.
    pub fn negation(self) -> Option<Self> {
        match self {
            Self::Is => Some(Self::IsNot),
            Self::IsNot => Some(Self::Is),
            Self::OneOf => Some(Self::NoneOf),
            Self::NoneOf => Some(Self::OneOf),
            Self::IsPresent => Some(Self::IsMissing),
            Self::IsMissing => Some(Self::IsPresent),
            _ => None,
        }
    }

    /// The comparison of two values that it makes, if it makes one.
    pub fn comparison(self) -> Option<Comparison> {
        Comparison::ALL.into_iter().find(|&comparison| Self::from(comparison) == self)
    }

    pub fn is_presence(self) -> bool {
        self.operand_shape() == OperandShape::None
    }

    /// Whether it asks only which value a field has, and not how large it is.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Is | Self::IsNot | Self::OneOf | Self::NoneOf)
    }

    /// Whether its value is an array of alternatives, for which a named list may stand.
    pub fn takes_many(self) -> bool {
        self.operand_shape() == OperandShape::Many
    }

    /// Whether a second field may stand for its value.
    pub fn takes_other(self) -> bool {
        self.comparison().is_some()
    }

    /// Whether a `list` field may stand for its alternatives, if those are texts.
    pub fn takes_other_list(self) -> bool {
        matches!(self, Self::OneOf | Self::NoneOf | Self::HasAny | Self::HasAll | Self::HasNone | Self::Only)
    }
}

impl From<Comparison> for Op {
    fn from(comparison: Comparison) -> Self {
        match comparison {
            Comparison::Equal => Self::Is,
            Comparison::NotEqual => Self::IsNot,
            Comparison::Less => Self::LessThan,
            Comparison::AtMost => Self::AtMost,
            Comparison::More => Self::MoreThan,
            Comparison::AtLeast => Self::AtLeast,
        }
    }
}
