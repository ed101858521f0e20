//! Small operations on text that are the same in every language.

/// At most `most` characters, of which the last is "…" if there were more.
pub fn clipped(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.into(),
    }
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The label of an event or a parameter that was given none: "Order id" for `order_id`.
pub fn default_label(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

/// The words of a name or a path in lower case: "is" and "new" for `isNew`, `is_new` or "Is new".
pub fn split_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if matches!(letter, '.' | '_' | '-') { ' ' } else { letter });
        previous = letter;
    }
    spaced.to_lowercase().split_whitespace().map(String::from).collect()
}
