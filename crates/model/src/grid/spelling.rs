//! The words and signs that start a test in a cell.

use crate::Op;

/// The first spelling of each operator is the one that is written.
const SPELLINGS: [(Op, &[&str]); 20] = [
    (Op::Is, &["is", "=", "=="]),
    (Op::IsNot, &["is not", "!=", "<>", "≠"]),
    (Op::OneOf, &["one of", "is one of"]),
    (Op::NoneOf, &["none of", "is none of"]),
    (Op::LessThan, &["<", "＜", "less than", "is less than", "is before"]),
    (Op::AtMost, &["<=", "≤", "≦", "＜＝", "=<", "at most", "is at most", "is on or before", "is at or before"]),
    (Op::MoreThan, &[">", "＞", "more than", "is more than", "is after"]),
    (Op::AtLeast, &[">=", "≥", "≧", "＞＝", "=>", "at least", "is at least", "is on or after", "is at or after"]),
    (Op::Between, &["between", "is between"]),
    (Op::Contains, &["contains"]),
    (Op::ContainsAny, &["contains any of"]),
    (Op::StartsWith, &["starts with", "startswith"]),
    (Op::EndsWith, &["ends with", "endswith"]),
    (Op::HasAny, &["has any of"]),
    (Op::HasAll, &["has all of"]),
    (Op::HasNone, &["has none of"]),
    (Op::Only, &["has only"]),
    (Op::During, &["during", "is during"]),
    (Op::IsPresent, &["is given", "is present"]),
    (Op::IsMissing, &["is missing"]),
];

pub fn written(op: Op) -> &'static str {
    SPELLINGS.iter().find(|(found, _)| *found == op).map_or("", |(_, spellings)| spellings[0])
}

/// What follows `word` at the start of `text`, in any letter case. A word does not match a part of a longer one.
pub fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (_, rest) =
        text.trim_start().split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word))?;
    let runs_on =
        word.ends_with(char::is_alphabetic) && rest.starts_with(|c: char| !c.is_whitespace() && !"(),}\"".contains(c));
    (!runs_on).then(|| rest.trim_start())
}

/// What follows `name(` at the start of `text`.
pub fn after_call<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    after(after(text, name)?, "(")
}

/// The operator with the longest spelling at the start of `text`, and what follows it.
pub fn operator(text: &str) -> Option<(Op, &str)> {
    let named_list = [(Op::OneOf, "in"), (Op::NoneOf, "not in")]
        .into_iter()
        .filter_map(|(op, word)| Some((op, after(text, word).filter(|rest| after_call(rest, "list").is_some())?)));
    let null = after(text, "null").filter(|rest| !rest.starts_with(char::is_alphanumeric));
    let spelled = SPELLINGS
        .iter()
        .flat_map(|(op, spellings)| spellings.iter().filter_map(|word| Some((*op, after(text, word)?))));
    spelled.chain(named_list).chain(null.map(|rest| (Op::IsMissing, rest))).min_by_key(|(_, rest)| rest.len())
}

/// Whether `text` starts with a range such as `[1..5)`.
pub fn opens_range(text: &str) -> bool {
    let inside = text.strip_prefix(['[', '(', ']']).filter(|inside| operator(inside).is_none());
    inside.and_then(|inside| inside.split(['[', ']', '(', ')', '{']).next()).is_some_and(|ends| ends.contains(".."))
        || inside.is_some_and(|inside| ["date", "date and time"].iter().any(|name| after_call(inside, name).is_some()))
}

/// Whether `text` starts with a test, as opposed to a bare value.
pub fn opens_test(text: &str) -> bool {
    let inside = text.trim_start_matches(['(', ' ']);
    let opening = &text[(text.len() - inside.len()).saturating_sub(1)..];
    operator(inside).is_some() || after_call(inside, "not").is_some() || opens_range(opening) || opens_range(inside)
}
