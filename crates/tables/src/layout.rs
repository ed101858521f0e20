//! The headings and words that have a meaning of their own in a table of rules.

use messages::{Language, Message, msg};
use model::grid::spelling::{self, Heading, Word};
use model::grid::{self, Row, Style, quoting};
use model::{Condition, Field, Outcome};
use serde::{Deserialize, Serialize};

pub const OUTCOME: &str = "Outcome";
/// In the first column, it marks the row for requests that no rule takes.
pub const OTHERWISE: &str = "Otherwise";
/// The outcome of that row in a policy that leaves such requests to others.
pub const ABSTAIN: &str = "Abstain";

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Input,
    Outcome,
    Output,
    Message,
    Name,
    Description,
    Id,
    /// Conditions that fit in no column.
    Conditions,
    Ignore,
}

impl Role {
    pub const ALL: [Self; 9] = {
        use Role::*;
        [Input, Outcome, Output, Message, Name, Description, Id, Conditions, Ignore]
    };

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Outcome => "outcome",
            Self::Output => "output",
            Self::Message => "message",
            Self::Name => "name",
            Self::Description => "description",
            Self::Id => "id",
            Self::Conditions => "conditions",
            Self::Ignore => "ignore",
        }
    }

    pub fn label(self) -> Message {
        match self {
            Self::Input => msg!("role-input"),
            Self::Outcome => msg!("role-outcome"),
            Self::Output => msg!("role-output"),
            Self::Message => msg!("role-message"),
            Self::Name => msg!("role-name"),
            Self::Description => msg!("role-description"),
            Self::Id => msg!("role-id"),
            Self::Conditions => msg!("role-conditions"),
            Self::Ignore => msg!("role-ignore"),
        }
    }

    /// The answer that a column has this role.
    pub(crate) fn answer(self) -> Message {
        match self {
            Self::Input => msg!("answer-input"),
            Self::Output => msg!("answer-output"),
            Self::Name => msg!("answer-name"),
            Self::Description => msg!("answer-description"),
            Self::Id => msg!("answer-id"),
            Self::Ignore => msg!("answer-ignore"),
            Self::Outcome | Self::Message | Self::Conditions => self.label(),
        }
    }

    /// Its heading in files of every language, if a table has only one such column.
    pub(crate) fn heading(self) -> Option<&'static str> {
        match self {
            Self::Outcome => Some(OUTCOME),
            Self::Message => Some("Rule message"),
            Self::Name => Some("Rule name"),
            Self::Description => Some("Rule description"),
            Self::Id => Some("Rule id"),
            Self::Conditions => Some("Other conditions"),
            Self::Input | Self::Output | Self::Ignore => None,
        }
    }

    pub(crate) fn is_single(self) -> bool {
        self.heading().is_some()
    }

    pub(crate) fn of_heading(heading: &str) -> Option<Self> {
        let named = |role: &Self| role.heading().is_some_and(|own| own.eq_ignore_ascii_case(heading));
        Self::ALL.into_iter().find(named).or((heading == "#").then_some(Self::Id))
    }
}

/// An outcome as files have it, whoever exports them.
pub fn outcome_word(outcome: Outcome) -> String {
    outcome.label().render(Language::English)
}

/// A path, an output's name or a rule's id, in quotes if it would be taken for one of the words above.
pub fn name(text: &str) -> String {
    let reserved = Role::of_heading(text).is_some() || text.eq_ignore_ascii_case(OTHERWISE);
    if reserved { quoting::quote(text) } else { quoting::write(text) }
}

/// `when` as a cell for each of `columns`, and then one for what fits in none of them. It may read any of `fields`.
pub fn condition_cells(when: &Condition, columns: &[Field], fields: &[Field]) -> Result<Vec<String>, Message> {
    let Row { mut cells, rest } = Row::new(when, columns, Style::File);
    cells.push(rest.map(|rest| condition_text(&rest, fields)).transpose()?.unwrap_or_default());
    Ok(cells)
}

/// A whole condition in one cell.
pub fn condition_text(condition: &Condition, fields: &[Field]) -> Result<String, Message> {
    grid::write_condition(condition, fields).ok_or_else(|| msg!("export-unwritable-condition"))
}

/// The ways in which a heading may name the outcome column, the surest first.
pub const OUTCOME_HEADINGS: [fn(&str) -> bool; 3] = [
    |heading| heading.eq_ignore_ascii_case(OUTCOME),
    |heading| is_headed(heading, Heading::Outcome),
    |heading| is_headed(heading, Heading::Result) || is_headed(heading, Heading::Action),
];

pub fn may_head_outcomes(heading: &str) -> bool {
    OUTCOME_HEADINGS.iter().any(|names| names(heading))
}

pub fn is_headed(heading: &str, meaning: Heading) -> bool {
    spelling::means(heading.trim_end_matches([':', '：']), Word::Heading(meaning))
}
