//! Conditions on items, such as "any item in Basket has…". Each is a test on an inline field of its own.

use messages::{Message, msg};

use super::naming::fresh_identifier;
use crate::meaning::{Condition, Field, FieldType, Op, Take, Term, Test};

/// How the path of such a field starts.
const BLOCK: &str = "#items";

/// What a block asks about the items that meet its inner condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemsQuestion {
    Any,
    None,
    Every,
    NotEvery,
    /// A number, which the block's test compares.
    Number(Take),
}

impl ItemsQuestion {
    pub const NUMBERS: [Take; 6] = [Take::Count, Take::Sum, Take::Min, Take::Max, Take::Average, Take::Distinct];

    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Any, Self::Every, Self::None, Self::NotEvery].into_iter().chain(Self::NUMBERS.map(Self::Number))
    }

    /// What `test` asks, if `field` is the field of a block and the test is one that a block makes.
    pub fn of(test: &Test, field: &Field) -> Option<Self> {
        let Some(Term::Over { take, .. }) = field.formula.as_ref().filter(|_| field.is_block()) else { return None };
        let is_made = |question: &Self| {
            question.take() == *take && question.answer().is_none_or(|yes| *test == Test::new(&test.field, Op::Is, yes))
        };
        Self::all().find(is_made)
    }

    pub fn take(self) -> Take {
        match self {
            Self::Any | Self::None => Take::Any,
            Self::Every | Self::NotEvery => Take::Every,
            Self::Number(take) => take,
        }
    }

    fn answer(self) -> Option<bool> {
        match self {
            Self::Any | Self::Every => Some(true),
            Self::None | Self::NotEvery => Some(false),
            Self::Number(_) => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::NotEvery => "not_every",
            other => other.take().name(),
        }
    }

    /// "Any item", "Total".
    pub fn label(self) -> Message {
        msg!("items-question", question = self.name())
    }

    /// "Any item in Basket", "Total of Price in Basket".
    pub fn phrase(self, items: Message, of: Message) -> Message {
        msg!("items-phrase", question = self.name(), items = items, of = of)
    }

    /// The block that asks this in place of what `test` and its `field` ask. A number keeps its comparison.
    pub fn instead_of(self, test: &Test, field: &Field, fields: &[Field]) -> (Test, Field) {
        let formula = field.formula.as_ref().map(|term| term.with_take(self.take(), fields));
        let kind = if self.answer().is_some() { FieldType::Boolean } else { FieldType::Number };
        let new = Field { formula, ..Field::new(&field.path, kind) };
        let test = match self.answer() {
            Some(yes) => Test::new(&new.path, Op::Is, yes),
            None if field.kind.family() == kind => test.clone(),
            None => Test::starting(&new),
        };
        (test, new)
    }
}

impl Term {
    /// This `over` with another way to sum up. One that needs a value starts with the first that suits it.
    pub fn with_take(&self, take: Take, fields: &[Field]) -> Self {
        let Self::Over { items, of, filter, .. } = self else { return self.clone() };
        let suitable = Field::takeable(fields, items, take);
        let first = suitable.first().map_or(Self::Blank, |field| Self::field(&field.path));
        let suits = |of: &Self| match of {
            Self::Field(path) => suitable.iter().any(|field| field.path == *path),
            other => *other != Self::Blank,
        };
        let of = take.needs_value().then(|| of.clone().filter(|of| suits(of)).unwrap_or_else(|| Box::new(first)));
        let mut term = Self::Over { items: items.clone(), take, of, filter: filter.clone() };
        term.tidy_filter();
        term
    }

    /// A count or a total without a condition takes all items. "Any" and "every" have to be given one.
    pub(super) fn tidy_filter(&mut self) {
        let Self::Over { take, filter, .. } = self else { return };
        match (take, filter.as_deref()) {
            (Take::Any | Take::Every, None) => *filter = Some(Box::default()),
            (Take::Any | Take::Every, _) => {}
            (_, Some(empty)) if [Condition::Blank, Condition::ALWAYS].contains(empty) => *filter = None,
            _ => {}
        }
    }
}

impl Field {
    /// Whether it belongs to one block on a card, and changes as that block is edited.
    pub fn is_block(&self) -> bool {
        self.is_inline() && self.path.starts_with(BLOCK)
    }

    /// The fields of each of the `items`, under their full paths, without items of their own.
    pub fn of_items(fields: &[Self], items: &str) -> Vec<Self> {
        let own = Self::find(fields, items).map(|found| Self { path: items.into(), ..found.clone() }.item_fields());
        own.into_iter().flatten().filter(|field| field.kind != FieldType::Items).collect()
    }

    /// Those of them that `take` can sum up.
    pub fn takeable(fields: &[Self], items: &str, take: Take) -> Vec<Self> {
        let mut own = Self::of_items(fields, items);
        own.retain(|it| it.kind.family() == FieldType::Number || take == Take::Distinct && it.kind != FieldType::List);
        own
    }

    /// The test "any item in `items` has `filter`", and its field, which can be declared beside `taken`.
    pub fn any_item(items: &str, filter: Condition, taken: &[Self]) -> (Test, Self) {
        let path = Self::fresh_block_path(|path| Self::find(taken, path).is_some());
        let formula = Term::Over { items: items.into(), take: Take::Any, of: None, filter: Some(Box::new(filter)) };
        (Test::new(&path, Op::Is, true), Self { formula: Some(formula), ..Self::new(&path, FieldType::Boolean) })
    }

    pub(super) fn fresh_block_path(is_taken: impl Fn(&str) -> bool) -> String {
        fresh_identifier(BLOCK, is_taken)
    }
}
