//! Compiled conditions, and their three-valued truth.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Comparison, FieldId, ReadFields, Reading, Scalar, Window, fold_case, ip};

/// Ordered so that `all` is the minimum and `any` the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Truth {
    False,
    Unknown,
    True,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Unknown => Self::Unknown,
            Self::True => Self::False,
        }
    }
}

/// A valid condition. It has the shape of the [`Condition`](crate::meaning::Condition) that it was compiled from.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Not(Box<Expr>),
    Test(FieldId, Predicate),
}

/// What a test asks of its field. Constants have the field's type, and are folded if it ignores case.
#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    Present,
    Missing,
    Compare(Comparison, Scalar),
    /// Both ends are included.
    Between(Scalar, Scalar),
    OneOf(Arc<Values>),
    NoneOf(Arc<Values>),
    /// Against a second field. With `ignore_case`, both values are folded first.
    CompareOther {
        comparison: Comparison,
        other: FieldId,
        ignore_case: bool,
    },
    /// One of these texts, none of them empty, stands at that position.
    Search(Position, Arc<Values>),
    Items(Items, Arc<Values>),
    During(Arc<Window>),
    /// A text is among the entries of a list field, or with `negated` is not.
    InOther {
        negated: bool,
        other: FieldId,
        ignore_case: bool,
    },
    /// A list against the entries of a second list field.
    ItemsOther {
        question: Items,
        other: FieldId,
        ignore_case: bool,
    },
    /// It is unknown for a text that is no IP address.
    InIpRange(Arc<IpRanges>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IpRanges {
    /// The ranges as they were written.
    pub values: Arc<Values>,
    /// The first and the last address of each, in order and without overlaps.
    pub spans: Vec<(u128, u128)>,
}

impl IpRanges {
    /// It fails with the first text that is neither an address nor a range.
    pub fn new(values: Arc<Values>) -> Result<Self, String> {
        let spans = values.items.iter().filter_map(Scalar::as_text).map(|text| ip::span(text).ok_or(text));
        let spans = ip::merged(spans.collect::<Result<_, _>>()?);
        Ok(Self { values, spans })
    }

    /// An IPv4 address is the same as its IPv6 form `::ffff:a.b.c.d`.
    pub fn address(text: &str) -> Option<u128> {
        ip::address(text)
    }

    pub fn contains(&self, address: u128) -> bool {
        let next = self.spans.partition_point(|&(_, last)| last < address);
        self.spans.get(next).is_some_and(|&(first, _)| first <= address)
    }
}

/// A set of constants. Tests on one field that have equal sets share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Values {
    pub list: Option<String>,
    pub items: BTreeSet<Scalar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    Anywhere,
    Start,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Items {
    HasAny,
    HasAll,
    HasNone,
    Only,
}

impl Items {
    fn holds(self, items: &BTreeSet<Scalar>, values: &BTreeSet<Scalar>) -> bool {
        match self {
            Self::HasAny => !items.is_disjoint(values),
            Self::HasAll => items.is_superset(values),
            Self::HasNone => items.is_disjoint(values),
            Self::Only => items.is_subset(values),
        }
    }
}

impl Position {
    pub fn finds(self, needle: &str, text: &str) -> bool {
        match self {
            Self::Anywhere => text.contains(needle),
            Self::Start => text.starts_with(needle),
            Self::End => text.ends_with(needle),
        }
    }
}

impl Predicate {
    /// The second field that it reads, if any.
    pub fn other(&self) -> Option<FieldId> {
        match self {
            Self::CompareOther { other, .. } | Self::InOther { other, .. } | Self::ItemsOther { other, .. } => {
                Some(*other)
            }
            _ => None,
        }
    }

    /// `other` is the reading of [`Self::other`].
    pub fn truth(&self, reading: &Reading, other: Option<&Reading>) -> Truth {
        let holds = match (self, reading, other) {
            (Self::Present | Self::Missing, Reading::Unreadable, _) => return Truth::Unknown,
            (Self::Present, ..) => *reading != Reading::Missing,
            (Self::Missing, ..) => *reading == Reading::Missing,
            (Self::Compare(comparison, constant), Reading::One(value), _) => comparison.holds(value.cmp(constant)),
            (Self::Between(low, high), Reading::One(value), _) => low <= value && value <= high,
            (Self::OneOf(values), Reading::One(value), _) => values.items.contains(value),
            (Self::NoneOf(values), Reading::One(value), _) => !values.items.contains(value),
            (Self::CompareOther { comparison, ignore_case, .. }, Reading::One(left), Some(Reading::One(right))) => {
                comparison.holds(match (left, right) {
                    (Scalar::Text(left), Scalar::Text(right)) if *ignore_case => fold_case(left).cmp(&fold_case(right)),
                    _ => left.cmp(right),
                })
            }
            (Self::Search(position, needles), Reading::One(Scalar::Text(text)), _) => {
                needles.items.iter().filter_map(Scalar::as_text).any(|needle| position.finds(needle, text))
            }
            (Self::Items(question, values), Reading::Many(items), _) => question.holds(items, &values.items),
            (Self::During(window), Reading::One(Scalar::Instant(instant)), _) => window.contains(*instant),
            _ => return self.rare_truth(reading, other).map_or(Truth::Unknown, Truth::from),
        };
        holds.into()
    }

    /// The cases that most policies never meet, kept apart so that the others stay quick. `None` is unknown.
    #[inline(never)]
    fn rare_truth(&self, reading: &Reading, other: Option<&Reading>) -> Option<bool> {
        let against = |constant: &Scalar| Some(reading.fraction()?.cmp(&Reading::One(constant.clone()).fraction()?));
        Some(match (self, reading, other) {
            (Self::Compare(comparison, constant), Reading::Exact(_), _) => comparison.holds(against(constant)?),
            (Self::Between(low, high), Reading::Exact(_), _) => against(low)?.is_ge() && against(high)?.is_le(),
            (Self::OneOf(_), Reading::Exact(_), _) => false,
            (Self::NoneOf(_), Reading::Exact(_), _) => true,
            (Self::CompareOther { comparison, .. }, _, Some(other)) => {
                comparison.holds(reading.fraction()?.cmp(&other.fraction()?))
            }
            (Self::InOther { negated, ignore_case, .. }, Reading::One(value), Some(Reading::Many(entries))) => {
                let value = if *ignore_case { &folded(value) } else { value };
                all_folded(entries, *ignore_case).contains(value) != *negated
            }
            (Self::ItemsOther { question, ignore_case, .. }, Reading::Many(items), Some(Reading::Many(entries))) => {
                question.holds(&all_folded(items, *ignore_case), &all_folded(entries, *ignore_case))
            }
            (Self::InIpRange(ranges), Reading::One(Scalar::Text(text)), _) => ranges.contains(ip::address(text)?),
            _ => return None,
        })
    }
}

fn folded(value: &Scalar) -> Scalar {
    value.as_text().map_or_else(|| value.clone(), |text| Scalar::Text(fold_case(text)))
}

fn all_folded(entries: &BTreeSet<Scalar>, ignore_case: bool) -> Cow<'_, BTreeSet<Scalar>> {
    if ignore_case { Cow::Owned(entries.iter().map(folded).collect()) } else { Cow::Borrowed(entries) }
}

impl Expr {
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Not(part) => std::slice::from_ref(part),
            Self::Test(..) => &[],
        }
    }

    /// Every test inside, in reading order.
    pub fn tests(&self) -> Vec<(FieldId, &Predicate)> {
        match self {
            Self::Test(field, predicate) => vec![(*field, predicate)],
            group => group.parts().iter().flat_map(Self::tests).collect(),
        }
    }

    /// The fields that a test inside reads, once for each use.
    pub fn fields(&self) -> Vec<FieldId> {
        self.tests()
            .into_iter()
            .flat_map(|(field, predicate)| std::iter::once(field).chain(predicate.other()))
            .collect()
    }

    pub fn truth(&self, readings: &impl ReadFields) -> Truth {
        let group = |parts: &[Self], decisive: Truth| {
            let mut truth = !decisive;
            for part in parts {
                match part.truth(readings) {
                    Truth::Unknown => truth = Truth::Unknown,
                    found if found == decisive => return decisive,
                    _ => {}
                }
            }
            truth
        };
        match self {
            Self::All(parts) => group(parts, Truth::False),
            Self::Any(parts) => group(parts, Truth::True),
            Self::Not(part) => !part.truth(readings),
            Self::Test(field, predicate) => {
                predicate.truth(&readings[*field], predicate.other().map(|other| &readings[other]))
            }
        }
    }

    /// The fields whose values leave this unknown. A part that is true or false adds none.
    pub fn unknown_fields(&self, readings: &impl ReadFields) -> Vec<FieldId> {
        if self.truth(readings) != Truth::Unknown {
            return Vec::new();
        }
        match self {
            Self::Test(field, Predicate::InIpRange(_)) => vec![*field],
            Self::Test(field, predicate) => std::iter::once(*field)
                .chain(predicate.other())
                .filter(|&field| matches!(readings[field], Reading::Missing | Reading::Unreadable))
                .collect(),
            group => group.parts().iter().flat_map(|part| part.unknown_fields(readings)).collect(),
        }
    }
}
