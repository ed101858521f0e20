//! A formula's text in tokens. Every text has them, so that a half-typed formula can be drawn too.

use std::ops::Range;

use messages::{Message, msg};
use serde_json::Value;

use super::functions::Callee;
use super::names::{Names, is_word_letter};
use crate::grid::quoting;
use crate::grid::spelling::{narrow, narrow_char};
use crate::meaning::{Field, json};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Constant(Value),
    /// By its path.
    Field(String),
    /// A function's name.
    Word(String),
    Sign(&'static str),
    Wrong(Message),
}

/// What the comma in `1,500` is.
#[derive(Clone, Copy, PartialEq)]
enum Comma {
    Thousands,
    /// `IF` has three parts, so it notices when a number was cut in two.
    Separator,
    /// `MIN(1,500)` has a value either way, and is refused.
    Unclear,
}

/// Each way to write a sign, and the sign. Longer ones come first.
const SIGNS: [(&str, &str); 29] = [
    ("<=", "<="),
    (">=", ">="),
    ("<>", "<>"),
    ("!=", "<>"),
    ("==", "="),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "<>"),
    ("×", "*"),
    ("÷", "/"),
    ("–", "-"),
    (";", ","),
    ("、", ","),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("^", "^"),
    ("%", "%"),
    ("&", "&"),
    ("(", "("),
    (")", ")"),
    ("{", "{"),
    ("}", "}"),
    (",", ","),
    (":", ":"),
];
/// Stands for a part that has not been filled in.
pub(super) const BLANK: &str = "?";

/// A stretch of a formula's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub text: String,
    /// The path of the field that it names.
    pub field: Option<String>,
}

/// All of `text`, cut before and after each field.
pub fn pieces(text: &str, fields: &[Field]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut end = 0;
    for (token, span) in tokens(text, &Names::new(fields)) {
        if let Token::Field(path) = token {
            pieces.push(Piece { text: text[end..span.start].into(), field: None });
            end = span.end;
            pieces.push(Piece { text: text[span].into(), field: Some(path) });
        }
    }
    pieces.push(Piece { text: text[end..].into(), field: None });
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}

pub(super) fn tokens(text: &str, names: &Names) -> Vec<(Token, Range<usize>)> {
    let mut tokens: Vec<(Token, Range<usize>)> = Vec::new();
    // For each open bracket, what a comma inside it is.
    let mut open = Vec::new();
    let mut start = 0;
    while let Some(gap) = text[start..].find(|letter: char| !quoting::trim(letter.encode_utf8(&mut [0; 4])).is_empty())
    {
        start += gap;
        let (token, length) = token(&text[start..], names, open.last().copied().unwrap_or(Comma::Thousands));
        match (&token, tokens.last()) {
            (Token::Sign("("), Some((Token::Word(name), _))) if name == "IF" => open.push(Comma::Separator),
            (Token::Sign("("), Some((Token::Word(_), _))) | (Token::Sign("{"), _) => open.push(Comma::Unclear),
            (Token::Sign("("), _) => open.push(Comma::Thousands),
            (Token::Sign(")" | "}"), _) => _ = open.pop(),
            _ => {}
        }
        tokens.push((token, start..start + length));
        start += length;
    }
    tokens
}

/// The token with which `text` starts, and its length.
fn token(text: &str, names: &Names, comma: Comma) -> (Token, usize) {
    let first = text.chars().next().unwrap_or_default();
    let word = &text[..text.find(|letter| !is_word_letter(letter)).unwrap_or(text.len())];
    let name = narrow(word).to_ascii_uppercase();
    let opens = |rest: &str| rest.starts_with(|next| narrow_char(next) == '(');
    let after = &text[word.len()..];

    if narrow_char(first) == '[' {
        return bracketed(text, names);
    }
    if "\"'“‘「".contains(first) {
        return match quoting::unquote(text) {
            Some((inside, rest)) => (Token::Constant(inside.into()), text.len() - rest.len()),
            None => (Token::Wrong(msg!("formula-open-quote")), text.len()),
        };
    }
    if opens(after) && Callee::named(&name).is_some() {
        return (Token::Word(name), word.len());
    }
    let constant = match name.as_str() {
        "TRUE" => Some((Token::Constant(true.into()), word.len())),
        "FALSE" => Some((Token::Constant(false.into()), word.len())),
        "NULL" => Some((Token::Constant(Value::Null), word.len())),
        _ => number(text, comma),
    };
    let label = names.longest_at(text).filter(|_| is_word_letter(first));
    match (constant, label) {
        (Some(constant), label) if label.is_none_or(|length| length <= constant.1) => constant,
        (_, Some(length)) => (field(&text[..length], names), length),
        _ if opens(after.trim_start()) && !word.is_empty() || ["AND", "OR"].contains(&name.as_str()) => {
            (Token::Word(name), word.len())
        }
        _ if !word.is_empty() => (field(word, names), word.len()),
        _ => sign(text)
            .unwrap_or((Token::Wrong(msg!("formula-unknown-sign", sign = first.to_string())), first.len_utf8())),
    }
}

fn sign(text: &str) -> Option<(Token, usize)> {
    let start = narrow(&String::from_iter(text.chars().take(2)));
    let (spelling, sign) = SIGNS.into_iter().chain([(BLANK, BLANK)]).find(|(it, _)| start.starts_with(it))?;
    Some((Token::Sign(sign), text.chars().take(spelling.chars().count()).map(char::len_utf8).sum()))
}

/// A name in square brackets, in which a closing bracket is doubled.
fn bracketed(text: &str, names: &Names) -> (Token, usize) {
    let mut name = String::new();
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        if narrow_char(letter) == ']' && letters.next_if(|(_, next)| *next == letter).is_none() {
            return (field(&name, names), at + letter.len_utf8());
        }
        name.push(letter);
    }
    (Token::Wrong(msg!("formula-unclosed", sign = "]")), text.len())
}

fn field(name: &str, names: &Names) -> Token {
    match names.find(name)[..] {
        [only] => Token::Field(only.path.clone()),
        [] => Token::Wrong(msg!("formula-unknown-field", name = name)),
        _ => Token::Wrong(msg!("formula-ambiguous-field", name = name)),
    }
}

fn number(text: &str, comma: Comma) -> Option<(Token, usize)> {
    let may_belong = |letter: &char| letter.is_ascii_digit() || ".,eE+-".contains(*letter);
    let letters = String::from_iter(text.chars().map(narrow_char).take_while(may_belong).take(LONGEST_NUMBER));
    let digits = |from: usize| letters.bytes().skip(from).take_while(u8::is_ascii_digit).count();

    let mut end = digits(0);
    let may_group = (1..=3).contains(&end) && !letters.starts_with('0');
    // Nobody writes a number of its own as 050 or 000.
    let may_join = |end: usize| comma != Comma::Separator || letters[end + 1..].starts_with('0');
    while may_group && letters[end..].starts_with(',') && digits(end + 1) == 3 && may_join(end) {
        end += 4;
    }
    if letters[end..].starts_with('.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    if end == 0 {
        return None;
    }
    let exponent = end + 1 + usize::from(letters.as_bytes().get(end + 1).is_some_and(|sign| b"+-".contains(sign)));
    if letters[end..].starts_with(['e', 'E']) && digits(exponent) > 0 {
        end = exponent + digits(exponent);
    }

    let written = &letters[..end];
    let length = text.chars().take(end).map(char::len_utf8).sum();
    let plain = written.replace(',', "");
    let token = match constant(&plain) {
        _ if comma != Comma::Thousands && plain != written => Token::Wrong(msg!(
            "formula-unclear-comma",
            text = written,
            one = plain,
            several = written.replace(',', ", ")
        )),
        Some(value) => Token::Constant(value),
        None => Token::Wrong(msg!("typed-not-number", text = written)),
    };
    Some((token, length))
}

/// No number that a formula can use has more characters.
const LONGEST_NUMBER: usize = 2_000;

/// The number with these digits, in the form in which a document holds it.
pub(super) fn constant(digits: &str) -> Option<Value> {
    let (sign, digits) = digits.strip_prefix('-').map_or(("", digits), |rest| ("-", rest));
    let digits = digits.trim_start_matches('0');
    let zero = if digits.starts_with(|first: char| first.is_ascii_digit()) { "" } else { "0" };
    let mut value = Value::Number(format!("{sign}{zero}{digits}").parse().ok()?);
    json::tidy_numbers(&mut value);
    Some(value)
}
