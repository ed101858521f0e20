//! Searching a text for many needles at once, and spelling it in other letter cases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use model::{Position, fold_case};
use rustc_hash::FxHashMap;

use super::MarkId;

/// The needles of one position, and the marks of the searches that each belongs to.
#[derive(Default)]
pub struct Needles {
    marks: FxHashMap<String, Vec<MarkId>>,
    lengths: BTreeSet<usize>,
}

impl Needles {
    pub fn add(&mut self, needle: &str, mark: MarkId) {
        self.lengths.insert(needle.len());
        self.marks.entry(needle.into()).or_default().push(mark);
    }

    /// Every needle, in alphabetical order.
    pub fn all(&self) -> BTreeSet<&str> {
        self.marks.keys().map(String::as_str).collect()
    }

    /// The needles that stand at `position` in `text`, the shortest first.
    pub fn find(&self, position: Position, text: &str) -> impl Iterator<Item = (&str, &[MarkId])> {
        let pieces = self.lengths.range(..=text.len()).flat_map(move |&length| {
            let last = text.len() - length;
            let starts = match position {
                Position::Start => 0..=0,
                Position::End => last..=last,
                Position::Anywhere => 0..=last,
            };
            starts.filter_map(move |start| text.get(start..start + length))
        });
        pieces.filter_map(|piece| self.marks.get_key_value(piece)).map(|(needle, marks)| (&**needle, &**marks))
    }
}

/// A character without case that none of `texts` holds. No needle can reach across it, and no text with it is named.
pub fn separator<'a>(texts: impl Iterator<Item = &'a str>) -> char {
    let used: rustc_hash::FxHashSet<_> = texts.flat_map(str::chars).collect();
    let free = |letter: &char| !used.contains(letter) && !letter.is_alphabetic();
    " -_~#".chars().chain('\u{2022}'..=char::MAX).find(free).unwrap_or(char::MAX)
}

/// Every text that folds to `folded`, beginning with itself.
pub fn spellings(folded: &str) -> impl Iterator<Item = String> {
    static CAPITALS: LazyLock<BTreeMap<String, Vec<char>>> = LazyLock::new(|| {
        let mut capitals = BTreeMap::<_, Vec<_>>::new();
        for letter in ('A'..'\u{20000}').filter(|&letter| letter.to_lowercase().next() != Some(letter)) {
            capitals.entry(fold_case(&letter.to_string())).or_default().push(letter);
        }
        capitals
    });
    // The digits of the number choose a form for each letter.
    (0_usize..).map_while(|mut number| {
        let spelling = folded.chars().map(|letter| {
            let capitals = CAPITALS.get(&letter.to_string()).map_or(&[][..], Vec::as_slice);
            let form = number % (capitals.len() + 1);
            number /= capitals.len() + 1;
            form.checked_sub(1).map_or(letter, |form| capitals[form])
        });
        Some(spelling.collect()).filter(|_| number == 0)
    })
}
