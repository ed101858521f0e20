//! What every format is read into.

use messages::{Message, msg};
use model::grid::{self, CellError, Comma, Notation};
use model::{Condition, Field, FieldType, Op};

use super::comparisons::Comparisons;
use super::syntax::{HitPolicy, Language};
use super::{ImportOptions, Role, expression};
use crate::limits::Limit;
use crate::settings::Settings;
use crate::sheet::{Line, Lookalikes, field_named, letters};
use crate::{Error, FileOptions, LeftOut, Question};

#[derive(Default)]
pub struct Table {
    /// What its cells are written in. A spreadsheet has none.
    pub language: Option<Language>,
    /// That of a DMN table.
    pub hit_policy: Option<HitPolicy>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub header_row: Option<usize>,
    pub columns: Vec<Column>,
    pub rules: Vec<Line>,
    pub otherwise: Option<Line>,
    pub left_out: Vec<(Line, LeftOut)>,
    /// Rows that may be no rules, with what to ask about each.
    pub doubtful_rows: Vec<(Line, Question)>,
    pub notation: Notation,
    /// All but the rules, in a file that was exported.
    pub settings: Option<Settings>,
    /// Request values that have no column, but that a cell may compare with.
    pub variables: Vec<String>,
    pub notes: Vec<Message>,
    /// About the table as a whole.
    pub questions: Vec<Question>,
}

pub struct Column {
    /// Where its cells are in a line.
    pub index: usize,
    /// As the file has it.
    pub name: String,
    /// What options call it. No two columns have the same.
    pub heading: String,
    /// What its reader calls it.
    pub title: Message,
    /// The heading that stands over it and its neighbours, if any.
    pub group: Option<String>,
    pub role: Role,
    pub label: Option<String>,
    pub kind: Option<FieldType>,
    /// Cells that every value has to pass.
    pub allowed: Vec<String>,
    pub test: Option<Op>,
    pub question: Option<Question>,
    /// For an input, once it is typed.
    pub typed: Option<TypedColumn>,
}

pub struct TypedColumn {
    pub field: Field,
    /// The field and the notation that its cells are read with, which know what its other cells show.
    pub reading: (Field, Notation),
    /// Its type is a guess from most of its cells, and all of them could be texts.
    pub may_be_text: bool,
    /// Its values are codes of three capitals, as `ALL` may be.
    pub has_codes: bool,
    /// For text in a sheet that people made.
    pub lookalikes: Option<Lookalikes>,
    /// For numbers and dates in such a sheet.
    pub comparisons: Option<Comparisons>,
}

impl Column {
    pub fn new(index: usize, name: impl Into<String>, role: Role) -> Self {
        let name = name.into();
        Self {
            index,
            heading: name.clone(),
            title: Message::verbatim(&name),
            name,
            group: None,
            role,
            label: None,
            kind: None,
            allowed: Vec::new(),
            test: None,
            question: None,
            typed: None,
        }
    }
}

impl Table {
    /// A table whose cells are expressions.
    pub fn of_code(language: Language) -> Self {
        let notation = Notation { comma: Some(Comma::List), ..Notation::default() };
        Self { language: Some(language), notation, ..Self::default() }
    }

    /// Whether people laid it out, so that its headings and words may mean more than they say.
    pub fn is_hand_made(&self) -> bool {
        self.language.is_none() && self.settings.is_none()
    }

    pub fn add_column(&mut self, mut column: Column) {
        if self.columns.iter().any(|other| other.heading == column.heading) {
            column.heading = format!("{} ({})", column.name, letters(column.index));
            column.title = Message::verbatim(&column.heading);
        }
        self.columns.push(column);
    }

    /// Makes a column of the cells after the last one, if any rule has such a cell.
    pub fn add_descriptions(&mut self) {
        let index = self.columns.len();
        if self.rules.iter().any(|line| line.cell(index).is_some()) {
            let role = Role::Description;
            self.add_column(Column {
                title: role.label(),
                ..Column::new(index, role.heading().unwrap_or_default(), role)
            });
        }
    }

    /// Gives a table of expressions the cells and the rows that `options` says. Its defaults are row 0.
    pub fn edit(&mut self, options: &FileOptions) -> Result<(), Error> {
        self.rules.splice(0..0, self.otherwise.take());
        options.edit(&mut self.rules)?;
        self.left_out = options.leave_out(&mut self.rules);
        self.otherwise = self.rules.extract_if(.., |line| line.number == 0).last();
        Ok(())
    }

    pub fn read(&self, text: &str, field: &Field, notation: &Notation) -> Result<Condition, CellError> {
        match self.language {
            Some(language) => expression::test(language, text, field, notation),
            None => grid::read_cell(text, field, notation),
        }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.role == role)
    }

    pub fn row_place(&self, number: usize) -> Message {
        match (self.language, number) {
            (None, _) => Line::place_of_row(number),
            (_, 0) => msg!("place-defaults"),
            _ => msg!("place-rule", number = number),
        }
    }

    pub fn place(&self, line: &Line, column: &Column) -> Message {
        match self.language {
            None => line.place_under(column.index, &column.title),
            _ => msg!("place-in-rule", row = self.row_place(line.number), heading = &column.title),
        }
    }
}

pub fn path_of<'a>(column: &'a Column, options: &'a ImportOptions) -> &'a str {
    options.paths.get(&column.heading).unwrap_or(&column.name)
}

/// The field among `known` or in the catalog that `column` names.
pub fn declared<'a>(
    table: &Table,
    column: &Column,
    known: &'a [Field],
    options: &'a ImportOptions,
) -> Option<&'a Field> {
    // Only in a spreadsheet is a heading written for people. Elsewhere it is the path that programs send.
    let path = path_of(column, options);
    let exact = options.paths.contains_key(&column.heading) || table.language.is_some();
    let find = |fields| if exact { Field::find(fields, path) } else { field_named(path, fields) };
    find(known).or_else(|| find(&options.catalog))
}

pub fn check_hit_policy(found: &str, known: &[&str]) -> Result<(), Message> {
    let names = || Message::or(known.iter().copied().map(Message::verbatim));
    if known.contains(&found) { Ok(()) } else { Err(msg!("import-hit-policy-unknown", known = names(), found = found)) }
}

/// A reader calls this before it does any work for each column of each rule.
pub fn check_shape(columns: usize, rules: usize) -> Result<(), Message> {
    Limit::Columns.check(columns).and(Limit::Rules.check(rules))
}

/// Whether an expression is only names joined by dots. A name may have spaces.
pub fn is_path(expression: &str) -> bool {
    let is_operator = |word| ["and", "or", "not", "in", "if", "between", "instance", "true", "false"].contains(&word);
    expression.chars().all(|c| c.is_alphanumeric() || " _.".contains(c))
        && !expression.starts_with(|c: char| c.is_ascii_digit())
        && !expression.split(' ').any(is_operator)
}
