//! The unknowns that calculated values are sums of. Two that mean the same are one, whichever documents they come from.

use model::{Fraction, Function, Take, ValueType};

use crate::solver::arithmetic::{Interval, Linear};
use crate::solver::cube::Var;
use crate::solver::logic::Formula;

/// Conditions that exclude each other, each with the value that holds under it.
pub type Cases = Vec<(Formula, Linear)>;

/// What an unknown stands for. It has some value even for a request that gives it none.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// The number or the time at a path of the request.
    Input(Var),
    /// The code of the text or the list at a path.
    Code(Var),
    /// The length of the text, the list or the items at a path.
    Length(Var),
    /// How many of the items at a path are like one of its prototypes, in a simple example.
    Copies(Var, usize),
    /// One of the cases always holds.
    Choice(Cases),
    Floor(Linear),
    Product(Linear, Linear),
    Quotient(Linear, Linear),
    /// The code of the list of those texts whose conditions hold.
    Sequence(Vec<(Formula, Linear)>),
    /// `filter` and `of` are about the first prototype of the items.
    Over {
        items: Var,
        take: Take,
        filter: Formula,
        of: Linear,
    },
    /// Something of which little more is known than that equal arguments give equal results.
    Call(Operation, Vec<(ValueType, Linear)>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Operation {
    Function(Function),
    /// The code of a number in an output.
    Output,
    /// The completed months between two times.
    Months,
    Length,
    /// A text in lower case, for a field that ignores case.
    Fold,
    /// The code of an object with these keys.
    Object(Vec<String>),
    /// The code of what the request, or an item of these items, holds at a path.
    Copy(Option<Var>, String),
    /// The code of an array that is made from a list of shapes, with or without the items that they came from.
    Each {
        keep: bool,
    },
    /// What a sum about items would be for the items that stand in for missing ones, which are given as JSON.
    Default(String, Linear),
    /// A list put in the order of the other arguments, and cut short.
    Reorder {
        lowest_first: bool,
        at_most: Option<u32>,
    },
}

pub struct Unknown {
    pub range: Interval,
    /// What its value is always a multiple of.
    pub step: Option<Fraction>,
    /// A variable whose gauge is about this unknown alone.
    pub var: Option<Var>,
    /// What holds between it and the rest. A search adds this when it first meets the unknown.
    pub facts: Formula,
    /// Where a call has a value, given that its arguments have.
    pub has_value: Formula,
}

impl Unknown {
    pub fn new(range: Interval, step: Option<Fraction>) -> Self {
        Self { range, step, var: None, facts: Formula::TRUE, has_value: Formula::TRUE }
    }

    pub fn whole(range: Interval) -> Self {
        Self::new(range, Some(Fraction::ONE))
    }
}

impl Default for Unknown {
    fn default() -> Self {
        Self::new(Interval::default(), None)
    }
}

impl Meaning {
    /// The sums that it depends on in a way that its facts do not fully say.
    pub fn operands(&self) -> Vec<&Linear> {
        match self {
            Self::Product(one, other) | Self::Quotient(one, other) => vec![one, other],
            Self::Call(_, arguments) => arguments.iter().map(|(_, argument)| argument).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `other` does the same to its operands.
    pub fn works_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Product(..), Self::Product(..)) | (Self::Quotient(..), Self::Quotient(..)) => true,
            (Self::Call(ours, arguments), Self::Call(theirs, others)) => {
                ours == theirs && arguments.iter().map(|it| it.0).eq(others.iter().map(|it| it.0))
            }
            _ => false,
        }
    }

    /// Factors `a` and `b` and their product, for an unknown that is one of the three.
    pub fn multiplication(&self, unknown: usize) -> Option<[Linear; 3]> {
        match self {
            Self::Product(one, other) => Some([one.clone(), other.clone(), Linear::of(unknown)]),
            Self::Quotient(dividend, divisor) => Some([Linear::of(unknown), divisor.clone(), dividend.clone()]),
            _ => None,
        }
    }
}

/// What a term gives.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value {
    pub kind: ValueType,
    /// The number, the measure of the time, or else the code.
    pub form: Linear,
    /// Where the term has a value.
    pub exists: Formula,
}

impl Value {
    pub fn number(form: Linear, exists: Formula) -> Self {
        Self { kind: ValueType::Number, form, exists }
    }

    pub fn none(kind: ValueType) -> Self {
        Self { kind, form: Linear::default(), exists: Formula::FALSE }
    }
}
