//! What every format is read into, and the way from there to a policy.

use model::grid::Notation;
use model::{Document, Field, FieldType, Key, Part, Policy, limits, sentence};

use super::rules::{Reading, Rules};
use super::{ImportOptions, Preview, PreviewColumn, Role, fields, notes};
use crate::limits::{COLUMNS, check_count};
use crate::sheet::Line;
use crate::{Doubts, Error};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    #[default]
    Spreadsheet,
    Dmn,
    Jdm,
}

#[derive(Default)]
pub struct Table {
    pub source: Source,
    pub name: Option<String>,
    pub description: Option<String>,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub columns: Vec<Column>,
    pub rules: Vec<Line>,
    pub otherwise: Option<Line>,
    pub notation: Notation,
    /// All but the rules, in a file that was exported.
    pub settings: Option<Policy>,
    /// Request values that have no column, but that a cell may compare with.
    pub variables: Vec<String>,
    pub notes: Vec<String>,
}

pub struct Column {
    /// Where its cells are in a line.
    pub index: usize,
    pub heading: String,
    pub role: Role,
    pub label: Option<String>,
    pub kind: Option<FieldType>,
    /// Cells that every value has to pass.
    pub allowed: Vec<String>,
    /// For an input, once it is typed.
    pub field: Option<Field>,
}

impl Column {
    pub fn new(index: usize, heading: impl Into<String>, role: Role) -> Self {
        Self { index, heading: heading.into(), role, label: None, kind: None, allowed: Vec::new(), field: None }
    }
}

impl Table {
    /// A table whose cells are expressions.
    pub fn of_code(source: Source) -> Self {
        let notation = Notation { comma: Some(model::grid::Comma::List), code: true, ..Notation::default() };
        Self { source, notation, ..Self::default() }
    }

    /// Makes a column of the cells after the last one, if any rule has such a cell.
    pub fn add_descriptions(&mut self) {
        let index = self.columns.len();
        if self.rules.iter().any(|line| line.cell(index).is_some()) {
            self.columns.push(Column::new(index, Role::Description.label(), Role::Description));
        }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.role == role)
    }

    pub fn row_place(&self, number: usize) -> String {
        match (self.source, number) {
            (Source::Spreadsheet, _) => format!("row {number}"),
            (_, 0) => "the default outputs".into(),
            _ => format!("rule {number}"),
        }
    }

    pub fn place(&self, line: &Line, column: &Column) -> String {
        match self.source {
            Source::Spreadsheet => format!("{} (row {}, “{}”)", line.place(column.index), line.number, column.heading),
            _ => format!("{}, column “{}”", self.row_place(line.number), column.heading),
        }
    }

    pub fn into_preview(mut self, file_name: &str, options: &ImportOptions) -> Result<Preview, Error> {
        check_shape(self.columns.len(), self.rules.len())?;
        self.notation.zone.clone_from(&options.file.notation.zone);
        let mut problems = self.correct_roles(options)?;
        let mut policy = self.start(file_name, options)?;
        fields::declare(&mut self, &mut policy, options)?;
        let Reading { rules, rows, otherwise, outcomes, questions, problems: in_cells, mut notes } =
            Rules::new(&self, &policy.fields, options).read();
        problems.extend(in_cells);
        let numbers: Vec<_> = self.rules.iter().map(|line| line.number).collect();
        policy.rules = rules;
        policy.otherwise = otherwise.unwrap_or(policy.otherwise);
        fields::finish(&self, &mut policy, options);

        if problems.is_empty() && questions.is_empty() {
            problems = self.check(&policy, &numbers);
        }
        notes.extend(notes::on(&self, &policy, options));
        let column = |Column { heading, role, field, .. }| PreviewColumn { heading, role, field };
        Ok(Preview {
            name: policy.name().into(),
            exported_from: self.settings.map(|settings| settings.key),
            policy: (problems.is_empty() && questions.is_empty()).then_some(policy),
            sheets: self.sheets,
            sheet: self.sheet,
            columns: self.columns.into_iter().map(column).collect(),
            rule_count: numbers.len(),
            notes: [self.notes, notes].concat(),
            rows,
            outcomes,
            doubts: Doubts { problems, questions },
        })
    }

    /// Gives the problems that another choice of roles would mend.
    fn correct_roles(&mut self, options: &ImportOptions) -> Result<Vec<String>, Error> {
        let mut corrected = options.roles.keys().chain(options.types.keys()).chain(options.paths.keys());
        if let Some(heading) = corrected.find(|heading| self.columns.iter().all(|it| it.heading != **heading)) {
            return Err(format!("no column is headed “{heading}”").into());
        }
        for column in &mut self.columns {
            column.role = options.roles.get(&column.heading).copied().unwrap_or(column.role);
        }
        let clashes = self.columns.iter().enumerate().filter_map(|(at, column)| {
            let same_output = |other: &Column| column.role == Role::Output && other.heading == column.heading;
            let clashes =
                |other: &&Column| other.role == column.role && (column.role.is_single() || same_output(other));
            let (first, second) = (&self.columns[..at].iter().find(clashes)?.heading, &column.heading);
            Some(format!("the columns “{first}” and “{second}” are the same {}", column.role.label().to_lowercase()))
        });
        let tests_nothing = self.columns.iter().all(|column| !matches!(column.role, Role::Input | Role::Conditions));
        let reversed = (tests_nothing && self.rules.len() > 1 && self.settings.is_none())
            .then(|| "no column holds conditions. They go left of the outcome".to_owned());
        Ok(clashes.chain(reversed).collect())
    }

    /// The policy before the table's columns and rows are added.
    fn start(&mut self, file_name: &str, options: &ImportOptions) -> Result<Policy, Error> {
        let name = self.name.take().unwrap_or_else(|| file_name.into());
        let mut policy = match (self.settings.clone(), options.onto.clone()) {
            (Some(settings), Some(Policy { key, guarantees, tests, .. })) => {
                Policy { key, guarantees, tests, ..settings }
            }
            (Some(policy), None) | (None, Some(policy)) => policy,
            (None, None) => {
                let key = Key::from_name(&name).map_or_else(|| "imported".parse(), Ok)?;
                Policy { name: Some(name), description: self.description.take(), ..Policy::new(key) }
            }
        };
        policy.key = options.key.clone().unwrap_or(policy.key);
        Ok(policy)
    }

    /// What makes `policy` invalid, with each rule called by its place in the file.
    fn check(&self, policy: &Policy, numbers: &[usize]) -> Vec<String> {
        let size = serde_json::to_vec(&Document::Policy(policy.clone())).map_or(0, |text| text.len());
        if size > limits::DOCUMENT_BYTES {
            return vec![format!(
                "the policy would pass the limit of {} MiB",
                sentence::count(limits::DOCUMENT_BYTES >> 20)
            )];
        }
        // Blanks come from the draft that the file is imported into, and are no fault of the file.
        let problems = policy
            .compile_draft()
            .1
            .into_iter()
            .filter(|problem| !problem.unfinished)
            .take(super::rules::SHOWN_PROBLEMS);
        let said = problems.map(|problem| match &problem.part {
            Part::Rule(id) if let Some(index) = policy.rule_index(id) => {
                format!("{}: {}", self.row_place(numbers[index]), problem.cause)
            }
            _ => problem.to_string(),
        });
        said.collect()
    }
}

/// A format's hit policies are those that give `one` result, and those that give `several`.
pub fn check_hit_policy(found: &str, one: &[&str], several: &[&str]) -> Result<(), String> {
    match found {
        _ if one.contains(&found) => Ok(()),
        _ if several.contains(&found) => {
            Err(format!("its hit policy {found} gives several results, and a policy gives one"))
        }
        _ => Err(format!("its hit policy “{found}” is not spelled like {}", sentence::series(one, "or"))),
    }
}

/// A reader calls this before it does any work for each column of each rule.
pub fn check_shape(columns: usize, rules: usize) -> Result<(), String> {
    check_count(columns, COLUMNS, "columns").and(check_count(rules, limits::RULES, "rules"))
}

/// Whether an expression is only names joined by dots. A name may have spaces.
pub fn is_path(expression: &str) -> bool {
    let is_operator = |word| ["and", "or", "not", "in", "if", "between", "instance", "true", "false"].contains(&word);
    expression.chars().all(|c| c.is_alphanumeric() || " _.".contains(c))
        && !expression.starts_with(|c: char| c.is_ascii_digit())
        && !expression.split(' ').any(is_operator)
}
