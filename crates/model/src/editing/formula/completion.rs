//! The fields and functions that could finish the word being typed.

use std::ops::Range;

use messages::Message;

use super::functions::Callee;
use super::names::{Names, folded, is_word_letter};
use super::tokens::{Token, tokens};
use crate::grid::spelling::narrow_char;
use crate::meaning::Field;
use crate::sentence;

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// The bytes that `text` replaces.
    pub span: Range<usize>,
    pub text: String,
    pub label: Message,
    /// The path of the field. A function has none.
    pub field: Option<String>,
}

/// For a caret after so many bytes of `text`, the best first.
pub fn completions(text: &str, caret: usize, fields: &[Field]) -> Vec<Completion> {
    let names = Names::new(fields);
    let Some(before) = text.get(..caret) else { return Vec::new() };
    // A label may have several words, so the name reaches back to the last sign.
    let tokens = tokens(before, &names);
    let is_words = |span: &Range<usize>| {
        let text = &before[span.clone()];
        text.chars().all(|letter| is_word_letter(letter) || letter == ' ')
            || text.starts_with(|first| narrow_char(first) == '[') && !text.ends_with(|last| narrow_char(last) == ']')
    };
    let words = tokens.iter().rev().take_while(|(token, span)| !matches!(token, Token::Word(_)) && is_words(span));
    let Some((first, span)) = words.last() else { return Vec::new() };
    if matches!(first, Token::Constant(_)) && span.end == before.trim_end().len() {
        return Vec::new();
    }
    let typed = folded(&before[span.start..]);
    let bare = typed.strip_prefix('[');
    let wanted = bare.unwrap_or(&typed);
    // Inside a name in brackets, the rest of that name goes too.
    let rest = text[caret..].char_indices().find(|(_, letter)| matches!(narrow_char(*letter), '[' | ']'));
    let rest = rest.filter(|(_, letter)| bare.is_some() && narrow_char(*letter) == ']');
    let span = span.start..caret + rest.map_or(0, |(at, letter)| at + letter.len_utf8());

    let fields = names.fields.iter().filter(|field| !field.is_inline()).filter_map(|field| {
        let label = sentence::field_label(field);
        let rank = folded(&label.text()).find(wanted)?.min(1) * 2;
        let text = names.reference(&field.path);
        Some((rank, Completion { span: span.clone(), text, label, field: Some(field.path.clone()) }))
    });
    let functions = Callee::offered().filter(|callee| bare.is_none() && folded(callee.name()).starts_with(wanted));
    let functions = functions.map(|callee| {
        (1, Completion { span: span.clone(), text: format!("{}(", callee.name()), label: callee.usage(), field: None })
    });
    let mut found = Vec::from_iter(fields.chain(functions));
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, completion)| completion).collect()
}
