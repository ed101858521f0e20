//! The functions of a formula's text, by name. The names are the same in every language, as they are in Chinese Excel.

use std::sync::LazyLock;

use messages::{Message, msg};

use crate::meaning::{Function, Op, Rounding, Take, TimeUnit};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Callee {
    Function(Function),
    Round(Rounding),
    /// Towards zero and away from it, as in a spreadsheet.
    RoundDown,
    RoundUp,
    If,
    Since(TimeUnit),
    Between(TimeUnit),
    Now,
    Length,
    Over(Take),
    Record,
    Optional,
    Copy,
    When,
    /// With whether each entry starts as a copy of its item.
    Each(bool),
    And,
    Or,
    Not,
    Test(Op),
    NamedList,
}

/// The names that spreadsheets have, and those that read better than the ones in documents.
const FAMILIAR: [(&str, Callee); 35] = [
    ("IF", Callee::If),
    ("ROUND", Callee::Round(Rounding::Round)),
    ("ROUNDDOWN", Callee::RoundDown),
    ("ROUNDUP", Callee::RoundUp),
    ("FLOOR", Callee::Round(Rounding::Floor)),
    ("INT", Callee::Round(Rounding::Floor)),
    ("CEILING", Callee::Round(Rounding::Ceil)),
    ("SUM", Callee::Function(Function::Add)),
    ("PRODUCT", Callee::Function(Function::Multiply)),
    ("MOD", Callee::Function(Function::Modulo)),
    ("CONCAT", Callee::Function(Function::Join)),
    ("CONCATENATE", Callee::Function(Function::Join)),
    ("LEN", Callee::Length),
    ("NOW", Callee::Now),
    ("AND", Callee::And),
    ("OR", Callee::Or),
    ("NOT", Callee::Not),
    ("COUNT", Callee::Over(Take::Count)),
    ("TOTAL", Callee::Over(Take::Sum)),
    ("LOWEST", Callee::Over(Take::Min)),
    ("HIGHEST", Callee::Over(Take::Max)),
    ("AVERAGE", Callee::Over(Take::Average)),
    ("DISTINCT", Callee::Over(Take::Distinct)),
    ("ANY", Callee::Over(Take::Any)),
    ("EVERY", Callee::Over(Take::Every)),
    ("LIST_OF", Callee::Over(Take::List)),
    ("RECORD", Callee::Record),
    ("OPTIONAL", Callee::Optional),
    ("AS_SENT", Callee::Copy),
    ("ONLY_IF", Callee::When),
    ("FOR_EACH", Callee::Each(false)),
    ("EXTEND_EACH", Callee::Each(true)),
    ("NAMED_LIST", Callee::NamedList),
    ("IS_MISSING", Callee::Test(Op::IsMissing)),
    ("ISBLANK", Callee::Test(Op::IsMissing)),
];

/// Each name with its function. A function's first name is the one that is written.
static NAMES: LazyLock<Vec<(String, Callee)>> = LazyLock::new(|| {
    let mut names = Vec::from(FAMILIAR.map(|(name, callee)| (name.to_owned(), callee)));
    names.extend(Function::ALL.map(|function| (function.name().to_owned(), Callee::Function(function))));
    names.extend(TimeUnit::ALL.map(|unit| (format!("{}_SINCE", unit.name()), Callee::Since(unit))));
    names.extend(TimeUnit::ALL.map(|unit| (format!("{}_BETWEEN", unit.name()), Callee::Between(unit))));
    names.push(("AGE".into(), Callee::Since(TimeUnit::Years)));
    names.extend(Op::ALL.map(|op| (op.name().to_owned(), Callee::Test(op))));
    names.iter_mut().for_each(|(name, _)| name.make_ascii_uppercase());
    names
});

impl Callee {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| known == name).map(|(_, callee)| *callee)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, callee)| *callee == self).map_or("", |(name, _)| name)
    }

    /// Those to suggest. A function that has a sign, and a second name of one, are only understood.
    pub fn offered() -> impl Iterator<Item = Self> {
        let has_sign = |callee: &Self| match callee {
            Self::Function(function) => [Function::Subtract, Function::Divide].contains(function),
            Self::Test(op) => op.comparison().is_some(),
            _ => false,
        };
        let firsts = NAMES.iter().filter(|(name, callee)| std::ptr::eq(callee.name(), name.as_str()));
        firsts.map(|(_, callee)| *callee).filter(move |callee| !has_sign(callee))
    }

    /// How it is called, with a word for each part: "ROUND(number, decimals)".
    pub fn usage(self) -> Message {
        let shape = match self {
            Self::Function(function) => function.name(),
            Self::Round(Rounding::Round) | Self::RoundDown | Self::RoundUp => "round",
            Self::Round(_) => "step",
            Self::If | Self::When => "if",
            Self::Since(_) => "since",
            Self::Between(_) => "from_to",
            Self::Now => "none",
            Self::Length | Self::Optional => "field",
            Self::Over(take) if !take.needs_value() => "items",
            Self::Over(_) | Self::Each(_) => "items_value",
            Self::Record => "record",
            Self::And | Self::Or => "conditions",
            Self::Not => "condition",
            Self::Test(Op::Between) => "range",
            Self::Test(op) if op.is_presence() => "field",
            Self::Test(op) if op.takes_many() => "field_values",
            Self::Test(_) => "field_value",
            Self::NamedList | Self::Copy => "name",
        };
        msg!("formula-usage", name = self.name(), shape = shape)
    }
}
