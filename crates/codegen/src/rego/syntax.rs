//! Pieces of Rego text, laid out as `opa fmt` lays them out. What people typed is escaped, so it cannot break out
//! of its string or comment.

use std::collections::HashMap;
use std::fmt::Write as _;

use model::Scalar;
use serde_json::Value;

/// Where a comment wraps, and past which a collection gets a line for each item.
const WIDTH: usize = 96;

/// Characters that would break a line, fail to parse, or make text look like something it is not.
fn is_hidden(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffd}')
}

/// A string literal, which is JSON too.
pub fn string(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            '\n' => literal.push_str("\\n"),
            _ if is_hidden(letter) => _ = write!(literal, "\\u{:04x}", u32::from(letter)),
            _ => literal.push(letter),
        }
    }
    literal + "\""
}

/// A constant to compare with a field's value.
pub fn scalar(scalar: &Scalar) -> String {
    match scalar {
        Scalar::Bool(value) => value.to_string(),
        Scalar::Text(text) => string(text),
        // Plain digits with no trailing zero: OPA miscompares numbers that are written in any other way.
        Scalar::Number(number) => number.get().to_string(),
        Scalar::Date(date) => string(&date.to_string()),
        Scalar::Instant(instant) => format!("time.parse_rfc3339_ns(\"{instant}\")"),
    }
}

pub fn json(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => array(items.iter().map(json).collect()),
        Value::Object(entries) => object(entries.iter().map(|(key, value)| (key.as_str(), json(value)))),
        _ => value.to_string(),
    }
}

pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    collection('{', entries.into_iter().map(|(key, value)| format!("{}: {value}", string(key))).collect(), '}')
}

pub fn array(items: Vec<String>) -> String {
    // A comment needs a line of its own.
    if items.iter().any(|item| item.starts_with('#')) { column('[', &items, ']') } else { collection('[', items, ']') }
}

/// An array of `term` for each way in which `statements` hold.
pub fn comprehension(term: &str, statements: &[String]) -> String {
    format!("[{term} |\n{}\n]", indent(&statements.join("\n")))
}

pub fn set(items: Vec<String>) -> String {
    if items.is_empty() { "set()".into() } else { collection('{', items, '}') }
}

fn collection(open: char, items: Vec<String>, close: char) -> String {
    let long = items.iter().map(|item| item.len() + 2).sum::<usize>() > WIDTH;
    if items.len() > 1 && (long || items.iter().any(|item| item.contains('\n'))) {
        return column(open, &items, close);
    }
    format!("{open}{}{close}", items.join(", "))
}

/// A collection with each item on a line of its own.
pub fn column(open: char, items: &[String], close: char) -> String {
    format!("{open}\n{},\n{close}", indent(&items.join(",\n")))
}

/// `head`, made conditional on `statements` if there are any.
pub fn rule(head: &str, statements: &[String]) -> String {
    if statements.is_empty() {
        return format!("{head}\n");
    }
    format!("{head} if {{\n{}\n}}\n", indent(&statements.join("\n")))
}

fn indent(lines: &str) -> String {
    format!("\t{}", lines.replace('\n', "\n\t"))
}

/// `text` as comment lines. The document holds the whole of a text that is cut short here.
pub fn comment(text: &str) -> String {
    const MAX_BYTES: usize = 20 * WIDTH;
    let kept = &text[..text.floor_char_boundary(MAX_BYTES)];
    let words = kept.split(|letter: char| letter.is_whitespace() || is_hidden(letter)).filter(|word| !word.is_empty());
    let mut lines: Vec<String> = Vec::new();
    for word in words.chain((kept.len() < text.len()).then_some("…")) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            // OPA would read the lines from here on as YAML.
            _ if word.starts_with("METADATA") => lines.push(format!("# · {word}")),
            _ => lines.push(format!("# {word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// The step to `key` in a reference: `.key` where that parses, or else `["key"]`.
pub fn step(key: &str) -> String {
    const KEYWORDS: &str = "as contains default else every false if import in not null package some true with";
    let plain = !key.starts_with(|first: char| first.is_ascii_digit())
        && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == key);
    if plain { format!(".{key}") } else { format!("[{}]", string(key)) }
}

/// FNV-1a, which unlike the standard hasher is the same on every platform and in every release.
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// Gives out rule names, each only once.
#[derive(Default)]
pub struct Names {
    /// How often each name was asked for.
    uses: HashMap<String, usize>,
}

impl Names {
    /// A name made from the first of `hints` that has ASCII words. `prefix` keeps it clear of keywords and built-ins.
    pub fn fresh(&mut self, prefix: &str, hints: &[&str]) -> String {
        const MAX_BYTES: usize = 48;
        let words = |hint: &&str| {
            let words = hint.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            Some(words.collect::<Vec<_>>().join("_").to_ascii_lowercase()).filter(|words| !words.is_empty())
        };
        let words = hints.iter().find_map(words).unwrap_or_else(|| format!("{:08x}", hash(&hints.concat()) as u32));
        let name = format!("{prefix}_{}", words[..words.len().min(MAX_BYTES)].trim_end_matches('_'));
        let uses = self.uses.entry(name.clone()).or_default();
        *uses += 1;
        // A name without a suffix never has two underscores in a row, so these cannot collide.
        if *uses == 1 { name } else { format!("{name}__{uses}") }
    }
}
