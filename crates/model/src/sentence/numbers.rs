//! Which numbers get thousands separators. Amounts do; ids and codes keep their digits as they are.

use crate::meaning::text::split_words;
use crate::meaning::{Field, Number, NumberFormat, json};

/// What the name of an amount ends with.
const AMOUNT_WORDS: [&str; 7] = ["amount", "total", "price", "cost", "quantity", "金额", "数量"];
/// The last word in the name of an id or a code.
const ID_WORDS: [&str; 11] = ["id", "code", "no", "number", "year", "zip", "postcode", "phone", "mcc", "bin", "port"];
/// The same for Chinese, which has no spaces between its words.
const ID_ENDINGS: [&str; 5] = ["号", "码", "年份", "年度", "邮编"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Digits<'a> {
    /// "12,345".
    Grouped,
    /// "12345".
    Plain,
    /// "43%" or "USD 1,200.50".
    Shown(&'a NumberFormat),
}

impl<'a> Digits<'a> {
    /// For the values of `field`. Where its name does not tell, a number that is only tested for equality is an id.
    pub(super) fn of(field: &'a Field, only_equality: bool) -> Self {
        if let Some(format) = &field.show {
            return Self::Shown(format);
        }
        let is_named = |like: fn(&str) -> bool| like(&field.path) || like(field.label());
        if !is_named(is_amount_name) && (only_equality || is_named(is_id_name)) { Self::Plain } else { Self::Grouped }
    }

    /// For a value that has nothing but a name, such as an output.
    pub(super) fn named(name: &str) -> Self {
        if is_id_name(name) { Self::Plain } else { Self::Grouped }
    }

    /// `number` with every digit. One that is too large for a field to read can only be an id.
    pub(super) fn write(self, number: &serde_json::Number) -> String {
        let digits = json::Decimal::from(number).to_string();
        let is_readable = number.as_f64().is_some_and(|number| number.abs() < Number::BOUND) && !digits.contains('e');
        match self {
            Self::Grouped if is_readable => grouped(&digits),
            Self::Shown(NumberFormat::Percent) => grouped(&json::Decimal::from(number).shifted(2).to_string()) + "%",
            Self::Shown(NumberFormat::Money(currency)) if is_readable => money(&digits, currency),
            Self::Shown(NumberFormat::Unit(unit)) if is_readable => format!("{} {unit}", grouped(&digits)),
            _ => digits,
        }
    }
}

/// Whether a field with this path or label holds an amount.
pub fn is_amount_name(name: &str) -> bool {
    let letters: String = name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    AMOUNT_WORDS.iter().any(|word| letters.ends_with(word))
}

/// True of `order.id`, `orderId`, "Order ID" and "订单号", but not of "paid".
fn is_id_name(name: &str) -> bool {
    let words = split_words(name);
    words
        .last()
        .is_some_and(|last| ID_WORDS.contains(&last.as_str()) || ID_ENDINGS.iter().any(|ending| last.ends_with(ending)))
}

/// "1,234.5".
pub fn number(number: f64) -> String {
    // Adding zero turns -0 into 0.
    grouped(&(number + 0.0).to_string())
}

/// `number` as `field` shows it.
pub fn field_number(number: f64, field: &Field) -> String {
    json::number(number).as_number().map(|number| Digits::of(field, false).write(number)).unwrap_or_default()
}

/// A whole amount has no decimals, and any other has at least two.
fn money(digits: &str, currency: &str) -> String {
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    let padding = if digits.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 1) { "0" } else { "" };
    format!("{sign}{}{}{padding}", NumberFormat::currency_prefix(currency), grouped(digits))
}

/// "1,234".
pub fn count(how_many: usize) -> String {
    grouped(&how_many.to_string())
}

fn grouped(digits: &str) -> String {
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    messages::with_separators(whole) + fraction
}
