//! Single values as people type them, and back. What could be read in two ways is refused.

use messages::{Language, Message, msg};
use serde_json::Value;

use crate::grid::spelling;
use crate::grid::spelling::narrow;
use crate::meaning::{FieldType, Number, json, parse_date, parse_instant};
use crate::sentence;

/// "72,000.5", "72 000", "-3". A comma only ever separates thousands.
pub fn number(text: &str) -> Result<f64, Message> {
    let wrong = || msg!("typed-not-number", text = text.trim());
    let signed = narrow(text.trim());
    let (sign, digits) = signed.strip_prefix('-').map_or((1.0, signed.trim_start_matches('+')), |rest| (-1.0, rest));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let groups: Vec<_> = whole.split([',', ' ']).collect();
    let grouped = match groups[..] {
        [first, ref rest @ ..] if !rest.is_empty() => {
            (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.iter().all(|group| group.len() == 3)
        }
        _ => true,
    };
    let all_digits = groups.concat() + fraction;
    if !grouped || all_digits.is_empty() || !all_digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(wrong());
    }
    let number = format!("0{}.{fraction}0", groups.concat()).parse::<f64>().map_err(|_| wrong())?;
    if number >= Number::BOUND || all_digits.trim_matches('0').len() > 15 {
        return Err(msg!("typed-long-number", text = text.trim()));
    }
    Ok(sign * number)
}

/// "2026-03-31", "2026年3月31日", "31 Mar 2026" or "March 31, 2026", as `YYYY-MM-DD`.
pub fn date(text: &str) -> Result<String, Message> {
    let text = text.trim();
    let forms = ["%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"];
    let plain = narrow(text.trim_end_matches(['日', '号'])).replace(['年', '月'], "-");
    let date = forms.iter().find_map(|form| jiff::civil::Date::strptime(form, &plain).ok()).map(|it| it.to_string());
    // A year typed with fewer digits is refused, and not read as the year 26.
    date.filter(|date| parse_date(date).is_some() && plain.contains(&date[..4]))
        .ok_or_else(|| msg!("typed-not-date", text = text))
}

/// "2026-03-31T09:00:00Z".
pub fn instant(text: &str) -> Result<String, Message> {
    let plain = narrow(text.trim());
    match parse_instant(&plain) {
        Some(_) => Ok(plain),
        None => Err(msg!("typed-not-instant", text = text.trim())),
    }
}

/// A time of day such as "9:30", as `HH:MM`. "24:00" is the end of a day.
pub fn time(text: &str) -> Result<String, Message> {
    let plain = narrow(text.trim());
    let padded = format!("{plain:0>5}");
    let part = |digits: &str| digits.parse::<u8>().ok().filter(|_| digits.len() == 2 && !digits.starts_with('+'));
    let clock = padded.split_once(':').filter(|_| !plain.starts_with(':'));
    match clock.and_then(|(hour, minute)| part(hour).zip(part(minute))) {
        Some((0..24, 0..60) | (24, 0)) => Ok(padded),
        _ => Err(msg!("typed-not-time", text = text.trim())),
    }
}

/// One value for a field of type `kind`, or one item for a list. Spaces around it do not count.
pub fn value(text: &str, kind: FieldType) -> Result<Value, Message> {
    let text = text.trim();
    match kind {
        FieldType::Text | FieldType::Choice | FieldType::List | FieldType::Items => Ok(text.into()),
        FieldType::Integer | FieldType::Number => number(text).map(json::number),
        FieldType::Date => date(text).map(Value::from),
        FieldType::Datetime => instant(text).map(Value::from),
        FieldType::Boolean => {
            spelling::truth(text).map(Value::from).ok_or_else(|| msg!("typed-not-boolean", text = text))
        }
    }
}

/// What to put in a box so that [`value`] reads it back. It is the same in every language.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => sentence::value(other, FieldType::Text).render(Language::English),
    }
}
