//! How far each JSON value of a document is taken apart for merging.

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Its parts mean nothing apart.
    Whole,
    /// An object merges by key, an array of objects by item, and any other array as a set.
    Plain,
    Condition,
    /// A set that means something else when it is absent or empty: an action without `roles` is open to anybody.
    Alternatives,
    /// An object whose keys people chose.
    Named(&'static Shape),
    Parameters,
    Position,
    /// Its `otherwise` holds terms, where a policy's holds an outcome.
    Table,
}

impl Shape {
    pub(super) fn of(key: &str) -> Self {
        match key {
            "when" | "scope" | "preconditions" => Self::Condition,
            "roles" | "values" | "enum" | "never" => Self::Alternatives,
            "lists" | "properties" => Self::Named(&Self::Plain),
            "outputs" | "formulas" | "message_values" | "set" => Self::Named(&Self::Whole),
            "input" | "steps" | "if_missing" | "formula" | "order" | "show" => Self::Whole,
            "parameters" => Self::Parameters,
            "position" => Self::Position,
            _ => Self::Plain,
        }
    }
}
