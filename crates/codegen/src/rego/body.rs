//! The body of one Rego rule: its statements, its variables, and the items that are in reach.

use std::mem;

use model::{FieldId, FieldType};

use super::symbols::{Subject, Symbols};
use super::syntax;

/// OPA's compile time grows with the square of a body's size, so a larger condition or term is spread over several rules.
pub const MAX_BODY_SIZE: usize = 100;

pub struct Body<'a, 'p> {
    pub symbols: &'a mut Symbols<'p>,
    pub statements: Vec<String>,
    /// How many calls of the current statement stand around the term that is being written.
    pub depth: usize,
    variables: usize,
    /// The outermost first.
    loops: Vec<Loop>,
}

/// A comprehension over items. `opa check --strict` refuses a variable that is not used.
struct Loop {
    items: FieldId,
    /// The suffix of its variables.
    number: usize,
    uses_entry: bool,
    uses_readings: bool,
}

impl<'a, 'p> Body<'a, 'p> {
    pub fn new(symbols: &'a mut Symbols<'p>) -> Self {
        Self { symbols, statements: Vec::new(), depth: 0, variables: 0, loops: Vec::new() }
    }

    /// The rule that defines `name` as the expression which `write` gives. `variable` holds that if there is a body.
    pub fn define(mut self, name: &str, variable: &str, write: impl FnOnce(&mut Self) -> String) -> String {
        let expression = write(&mut self);
        if self.statements.is_empty() {
            return format!("{name} := {expression}\n");
        }
        self.statements.push(format!("{variable} := {expression}"));
        syntax::rule(&format!("{name} := {variable}"), &self.statements)
    }

    /// The name of a new rule that holds what `write` gives. It is out of reach of any item.
    pub fn define_apart(&mut self, prefix: &str, kind: &str, write: impl FnOnce(&mut Body) -> String) -> String {
        let variable = if kind == "group" { "truth" } else { "value" };
        self.symbols.define(prefix, kind, |name, symbols| Body::new(symbols).define(name, variable, |body| write(body)))
    }

    pub fn bind(&mut self, expression: &str) -> String {
        self.variables += 1;
        let variable = format!("part_{}", self.variables);
        self.statements.push(format!("{variable} := {expression}"));
        variable
    }

    /// A call of a function of the package `calc`.
    pub fn call(&mut self, function: &str, arguments: impl IntoIterator<Item = String>) -> String {
        let mut arguments = Vec::from_iter(arguments);
        // `opa fmt` would give the arguments after one of several lines a line each.
        let before_last = arguments.len().saturating_sub(1);
        for argument in arguments[..before_last].iter_mut().filter(|argument| argument.contains('\n')) {
            *argument = self.bind(argument);
        }
        format!("{}({})", self.symbols.calc(function), arguments.join(", "))
    }

    /// The reading of a field, or the value of a calculated one.
    pub fn reading(&mut self, id: FieldId) -> String {
        let Some((items, path)) = self.symbols.holder(id) else { return self.symbols.field(id) };
        let number = self.use_loop(items, |current| current.uses_readings = true);
        format!("item_{number}{}", syntax::step(path))
    }

    /// A field as a test sees it: a list as a set, and in lower case if it ignores case.
    pub fn as_tested(&mut self, id: FieldId) -> String {
        let vocabulary = self.symbols.vocabulary;
        let mut reading = self.reading(id);
        if !vocabulary.is_calculated(id) {
            return reading;
        }
        if vocabulary[id].kind() == FieldType::List {
            reading = self.call("as_set", [reading]);
        }
        if vocabulary[id].source.ignore_case { self.symbols.ignoring_case(id, &reading) } else { reading }
    }

    /// The current item of `items`, as it was sent.
    pub fn entry(&mut self, items: FieldId) -> String {
        format!("entry_{}", self.use_loop(items, |current| current.uses_entry = true))
    }

    fn use_loop(&mut self, items: FieldId, mark: impl FnOnce(&mut Loop)) -> usize {
        let current = self.loops.iter_mut().rev().find(|current| current.items == items);
        let current = current.expect("a valid term reads an item only inside its `over`");
        mark(current);
        current.number
    }

    pub fn is_inside_items(&self) -> bool {
        !self.loops.is_empty()
    }

    /// An array of what `write` gives for each item of `items`, whose reading is `field`.
    pub fn for_each_item(&mut self, items: FieldId, field: &str, write: impl FnOnce(&mut Self) -> String) -> String {
        self.variables += 1;
        let number = self.variables;
        self.loops.push(Loop { items, number, uses_entry: false, uses_readings: false });
        let outer = mem::take(&mut self.statements);
        let term = write(self);
        let inner = mem::replace(&mut self.statements, outer);
        let uses = self.loops.pop().map(|done| (done.uses_entry, done.uses_readings));
        let (uses_entry, uses_readings) = uses.unwrap_or_default();

        let entry = if uses_entry || uses_readings { format!("entry_{number}") } else { "_".into() };
        let mut statements = vec![format!("some {entry} in {field}.value")];
        if uses_readings {
            statements.push(format!("item_{number} := {}({entry})", self.symbols.refer(Subject::ItemReader(items))));
        }
        statements.extend(inner);
        statements.push(format!("term_{number} := {term}"));
        syntax::comprehension(&format!("term_{number}"), &statements)
    }
}

/// Splits `parts` into batches that each fit one body. A part that is too large gets a batch to itself.
pub fn batches<T>(parts: &[T], size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut taken = 0;
    let fits = |last: &T, next: &T| {
        taken += size(last);
        let fits = taken + size(next) <= MAX_BODY_SIZE;
        if !fits {
            taken = 0;
        }
        fits
    };
    parts.chunk_by(fits).collect()
}
