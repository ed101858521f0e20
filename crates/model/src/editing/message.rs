//! Typing a message that holds values, as in "Your score is {Risk score}".

use crate::meaning::{Field, FieldType, Term, Then};

impl Field {
    /// What stands for its value in a message, braces included. Items have no value to show.
    pub fn placeholder(&self) -> Option<String> {
        (self.kind != FieldType::Items).then(|| format!("{{{}}}", self.placeholder_name()))
    }

    fn placeholder_name(&self) -> String {
        self.label().replace(['{', '}'], "")
    }
}

impl Then {
    /// Sets the message. A name in braces keeps the value that it had, or else gets that of the field with that label.
    /// Returns the fields that it has newly taken.
    pub fn type_message(&mut self, text: &str, fields: &[Field]) -> Vec<Field> {
        self.message = Some(text.to_owned()).filter(|text| !text.is_empty());
        self.message_values.retain(|name, _| text.contains(&format!("{{{name}}}")));
        let mut taken = Vec::new();
        for field in fields.iter().filter(|field| field.placeholder().is_some_and(|braced| text.contains(&braced))) {
            self.message_values.entry(field.placeholder_name()).or_insert_with(|| {
                taken.push(field.clone());
                Term::Field(field.path.clone())
            });
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_braces_follow_the_text() {
        let fields = [Field { label: Some("Risk score".into()), ..Field::new("score", FieldType::Integer) }];
        let mut then = Then::default();
        assert_eq!(then.type_message("It is {Risk score} of {max}", &fields), fields);
        assert_eq!(Vec::from_iter(then.message_values.clone()), [("Risk score".into(), Term::Field("score".into()))]);
        assert_eq!(then.type_message("Now {Risk score}", &fields), []);
        then.type_message("It is {Risk", &fields);
        assert!(then.message_values.is_empty());
    }
}
