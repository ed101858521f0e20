//! The names by which a formula calls fields.

use messages::Language;

use crate::grid::spelling::narrow_char;
use crate::meaning::Field;
use crate::sentence;

pub(super) struct Names {
    /// With the fields of items under their full paths, and `now`.
    pub fields: Vec<Field>,
    /// Each label in [`folded`] form, with the index of its field.
    labels: Vec<(String, usize)>,
}

impl Names {
    pub fn new(fields: &[Field]) -> Self {
        let mut fields = Field::flattened(fields);
        fields.push(Field::now().clone());
        let mut labels = Vec::new();
        for (index, field) in fields.iter().enumerate().filter(|(_, field)| !field.is_inline()) {
            let label = sentence::field_label(field);
            labels.extend(Language::ALL.map(|language| (folded(label.render(language).trim()), index)));
        }
        labels.dedup();
        Self { fields, labels }
    }

    pub fn field(&self, path: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.path == path)
    }

    /// The fields that `name` may mean. People see labels, so those come before paths. `@` marks a path as one.
    pub fn find(&self, name: &str) -> Vec<&Field> {
        if let Some(field) = name.strip_prefix('@').and_then(|path| self.field(path)) {
            return vec![field];
        }
        let wanted = folded(name.trim());
        let labelled = self.labels.iter().filter(|(label, _)| *label == wanted);
        let labelled = Vec::from_iter(labelled.map(|(_, index)| &self.fields[*index]));
        if labelled.is_empty() { Vec::from_iter(self.field(name)) } else { labelled }
    }

    /// The length in bytes of the longest label or path with which `text` starts, if a word ends there.
    pub fn longest_at(&self, text: &str) -> Option<usize> {
        let labels = self.labels.iter().map(|(label, _)| label.as_str());
        let names = labels.chain(self.fields.iter().map(|field| field.path.as_str()));
        let length = |name: &str| {
            let mut letters = text.chars();
            let matches = name.chars().all(|wanted| letters.next().is_some_and(|found| fold(found) == fold(wanted)));
            let length = text.len() - letters.as_str().len();
            let is_whole = matches && !letters.next().is_some_and(is_word_letter);
            (is_whole && name.contains(char::is_alphabetic) && !self.find(&text[..length]).is_empty()).then_some(length)
        };
        names.filter_map(length).max()
    }

    /// The field's label in square brackets, or its path where the label could mean another.
    pub fn reference(&self, path: &str) -> String {
        let label = self.field(path).filter(|field| !field.is_inline()).map(|it| sentence::field_label(it).text());
        let is_clear = |name: &String| matches!(self.find(name)[..], [only] if only.path == path);
        let name = label.into_iter().chain([path.to_owned(), format!("@{path}")]).find(is_clear);
        let name = name.as_deref().unwrap_or(path).chars();
        let doubled = name.flat_map(|letter| std::iter::repeat_n(letter, 1 + usize::from(narrow_char(letter) == ']')));
        format!("[{}]", String::from_iter(doubled))
    }
}

pub(super) fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Without the differences of letter case and width.
pub(super) fn folded(text: &str) -> String {
    text.chars().map(fold).collect()
}

fn fold(letter: char) -> char {
    narrow_char(letter).to_lowercase().next().unwrap_or(letter)
}
