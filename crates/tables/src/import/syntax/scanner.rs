//! The words, numbers and texts of an expression. What a sign means depends on its place, so there is no list of tokens.

use std::collections::BTreeSet;

use messages::{Message, msg};
use model::{grid, sentence};
use serde_json::{Number, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// Of DMN.
    Feel,
    /// Of GoRules.
    Zen,
}

impl Language {
    /// What a cell calls the value that it tests.
    pub fn subject(self) -> &'static str {
        if self == Self::Feel { "?" } else { "$" }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Feel { "DMN" } else { "GoRules" }
    }
}

/// The names that a DMN model declares. They may hold signs and keywords, as "Approved/Declined" does.
pub type Names = BTreeSet<String>;

const LONGEST_NAME: usize = 200;
const KEYWORDS: [&str; 11] =
    ["and", "or", "in", "between", "instance", "then", "else", "return", "satisfies", "if", "for"];
const FUNCTIONS_WITH_KEYWORDS: [&str; 2] = ["date and time", "years and months duration"];

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
    pub language: Language,
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Scanner<'a> {
    /// What follows the spaces and the comments.
    pub fn ahead(self) -> &'a str {
        let mut rest = self.rest.trim_start();
        loop {
            let after = match (rest.strip_prefix("//"), rest.strip_prefix("/*")) {
                _ if self.language == Language::Zen => None,
                (Some(comment), _) => Some(comment.split_once('\n').map_or("", |(_, after)| after)),
                (_, Some(comment)) => comment.split_once("*/").map(|(_, after)| after),
                _ => None,
            };
            let Some(after) = after else { return rest };
            rest = after.trim_start();
        }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let rest = self.ahead().strip_prefix(token);
        let rest = rest.filter(|rest| !(token.ends_with(is_letter) && rest.starts_with(is_letter)));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Takes all of `tokens`, or none.
    pub fn eat_all(&mut self, tokens: &[&str]) -> bool {
        let mut after = *self;
        let is_there = tokens.iter().all(|token| after.eat(token));
        *self = if is_there { after } else { *self };
        is_there
    }

    pub fn eat_one<T: Copy>(&mut self, tokens: &[(&str, T)]) -> Option<T> {
        tokens.iter().find(|(token, _)| self.eat(token)).map(|(_, meaning)| *meaning)
    }

    pub fn sees(mut self, token: &str) -> bool {
        self.eat(token)
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Message> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn unexpected(self) -> Message {
        match self.ahead().trim_end() {
            "" => msg!("expression-ends-early"),
            rest => msg!("expression-unreadable", rest = sentence::clipped(rest, 40), language = self.language.name()),
        }
    }

    pub fn string(&mut self) -> Option<String> {
        let text = self.ahead();
        let (inside, rest) = match (self.language, text.chars().next()?) {
            // GoRules has no escapes: a backslash stands for itself.
            (Language::Zen, quote @ ('"' | '\'')) => text[1..].split_once(quote).map(|(it, rest)| (it.into(), rest))?,
            (Language::Feel, '"') => grid::quoting::unquote(text)?,
            _ => return None,
        };
        self.rest = rest;
        Some(inside)
    }

    /// A number keeps the zeros at its end, which GoRules would print.
    pub fn number(&mut self) -> Option<Value> {
        let mut after = *self;
        let sign = if after.eat("-") { "-" } else { "" };
        let text = after.ahead();
        let ends = |&(at, letter): &(usize, char)| match letter {
            '0'..='9' => false,
            'e' | 'E' => !text[at + 1..].starts_with(|next: char| next.is_ascii_digit() || "+-".contains(next)),
            '_' => self.language == Language::Feel,
            '.' => text[at..].starts_with(".."),
            '+' | '-' => !text[..at].ends_with(['e', 'E']),
            _ => true,
        };
        let (digits, rest) = text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at));
        // JSON wants one digit before the point, and no more zeros than that.
        let short = digits.replace('_', "");
        let short = short.trim_start_matches('0');
        let zero = if short.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
        let is_numeral = digits.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
        let number = format!("{sign}{zero}{short}").parse::<Number>().ok().filter(|_| is_numeral)?;
        self.rest = rest;
        Some(number.into())
    }

    /// In FEEL, the longest of the `known` names, or else the words up to the next keyword.
    pub fn name(&mut self, known: &Names) -> Option<&'a str> {
        let text = self.ahead();
        let word = |text: &str| text.find(|letter| !is_letter(letter)).unwrap_or(text.len());
        let mut length = match self.language {
            _ if text.starts_with(|c: char| c.is_ascii_digit()) => 0,
            Language::Zen if text.starts_with(['$', '#']) => 1 + word(&text[1..]),
            Language::Feel if text.starts_with('?') => 1,
            _ => word(text),
        };
        if self.language == Language::Feel && text.starts_with(is_letter) && length > 0 {
            loop {
                let next = text[length..].trim_start_matches(' ');
                if word(next) == 0 || KEYWORDS.contains(&&next[..word(next)]) {
                    break;
                }
                length = text.len() - next.len() + word(next);
            }
            let ends = text.char_indices().take(LONGEST_NAME).map(|(at, letter)| at + letter.len_utf8());
            let ends = ends.filter(|&end| end > length && !text[end..].starts_with(is_letter));
            let is_known = |name: &str| known.contains(name) || FUNCTIONS_WITH_KEYWORDS.contains(&name);
            length = ends.filter(|&end| is_known(&text[..end])).last().unwrap_or(length);
        }
        let (name, rest) = text.split_at(length);
        self.rest = if name.is_empty() { self.rest } else { rest };
        Some(name).filter(|name| !name.is_empty())
    }
}
