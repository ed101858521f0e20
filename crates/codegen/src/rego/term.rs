//! Terms as calls into the library, nested as the formula is.

use model::{
    Datum, Expr, FieldId, FieldType, Formula, Fraction, Function, Rounding, Scalar, Take, ValueType, Vocabulary,
};

use super::body::{Body, MAX_BODY_SIZE, batches};
use super::condition;
use super::syntax;

/// A call nested deeper than this gets a variable. regorus limits the depth of all calls, the library's included.
const MAX_INLINE_DEPTH: usize = 2;
/// A number with more characters is written with an exponent, as a text.
const MAX_PLAIN_CHARS: usize = 20;

impl Body<'_, '_> {
    /// An expression that gives the value of `formula`, or says why it has none.
    pub fn term(&mut self, formula: &Formula) -> String {
        if formula.parts().is_empty() {
            return self.spelled_out(formula);
        }
        // As a rule of its own it is worked out once, and not for each item.
        let is_invariant = self.is_inside_items() && matches!(formula, Formula::Over { invariant: true, .. });
        if is_invariant || self.depth > 0 && !self.is_inside_items() && size(formula) > MAX_BODY_SIZE {
            let prefix = if is_invariant { "shared" } else { "large" };
            return self.define_apart(prefix, "term", |body| body.term(formula));
        }
        let depth = self.depth;
        let is_bound = depth >= MAX_INLINE_DEPTH;
        self.depth = if is_bound { 1 } else { depth + 1 };
        let term = self.spelled_out(formula);
        self.depth = depth;
        if is_bound { self.bind(&term) } else { term }
    }

    /// The same, with the value as an output holds it.
    pub fn output(&mut self, formula: &Formula) -> String {
        let function = match (formula, value_type(formula, self.symbols.vocabulary)) {
            (Formula::Constant(number @ Datum::Number(_)), _) => return syntax::json(&number.to_json()),
            (_, ValueType::Number) => "json_number",
            (_, ValueType::Datetime) => "datetime_text",
            _ => return self.term(formula),
        };
        let term = self.term(formula);
        self.call(function, [term])
    }

    /// An object with the output of each of `entries` under its key.
    pub fn outputs(&mut self, entries: &[(String, Formula)]) -> String {
        let object = |body: &mut Body, entries: &[(String, Formula)]| {
            syntax::object(Vec::from_iter(entries.iter().map(|(key, entry)| (key.as_str(), body.output(entry)))))
        };
        match self.spread(entries, |(_, entry)| size(entry), object) {
            Ok(whole) => whole,
            Err(parts) => format!("object.union_n({})", syntax::array(parts)),
        }
    }

    /// An array of what `write` gives for each of `entries`.
    pub fn array<T>(
        &mut self,
        entries: &[T],
        size: impl Fn(&T) -> usize,
        write: impl Fn(&mut Body, &T) -> String,
    ) -> String {
        let array = |body: &mut Body, entries: &[T]| syntax::array(entries.iter().map(|it| write(body, it)).collect());
        match self.spread(entries, size, array) {
            Ok(whole) => whole,
            Err(parts) => self.call("flattened", [syntax::array(parts)]),
        }
    }

    /// What `write` makes of `entries` if they fit one body. If not, the names of rules that each hold a batch of them.
    fn spread<T>(
        &mut self,
        entries: &[T],
        size: impl Fn(&T) -> usize,
        write: impl Fn(&mut Body, &[T]) -> String,
    ) -> Result<String, Vec<String>> {
        let batches = batches(entries, size);
        if batches.len() < 2 || self.is_inside_items() {
            return Ok(write(self, entries));
        }
        Err(batches.into_iter().map(|batch| self.define_apart("large", "batch", |body| write(body, batch))).collect())
    }

    fn spelled_out(&mut self, formula: &Formula) -> String {
        match formula {
            Formula::Constant(datum) => self.constant(datum),
            Formula::Field(id) => self.as_sent(*id),
            Formula::Call(Function::FirstPresent, arguments) => {
                let write = self.writer_of_alternatives(formula);
                let terms = self.array(arguments, size, write);
                self.call("first_present", [terms])
            }
            Formula::Call(function, arguments) => self.function(*function, arguments),
            Formula::Round { mode, of, decimals } => {
                let function = match mode {
                    Rounding::Round => "round_half",
                    Rounding::Floor => "round_down",
                    Rounding::Ceil => "round_up",
                };
                let of = self.term(of);
                self.call(function, [of, decimals.to_string()])
            }
            Formula::If { when, then, otherwise } => {
                let write = self.writer_of_alternatives(formula);
                let arguments = [self.condition(when), write(self, then), write(self, otherwise)];
                self.call("choose", arguments)
            }
            Formula::Elapsed { unit, from, to } => {
                let arguments = [syntax::string(unit.name()), self.reading(*from), self.reading(*to)];
                self.call("elapsed", arguments)
            }
            Formula::Length(id) => {
                let field = self.as_sent(*id);
                self.call("length", [field])
            }
            Formula::Over { items, take, of, filter, .. } => {
                self.over(*items, take.name(), filter.as_ref(), |body| match of.as_deref() {
                    // Texts that differ only in case count as one if their field ignores it.
                    Some(Formula::Field(id)) if *take == Take::Distinct => body.as_tested(*id),
                    Some(of) => body.term(of),
                    None => "true".into(),
                })
            }
            Formula::Each { items, filter, give, keep } => self.over(*items, "array", filter.as_ref(), |body| {
                let given = body.output(give);
                if !keep {
                    return given;
                }
                let item = body.entry(*items);
                body.call("kept", [item, given])
            }),
            Formula::Object(entries) => {
                let entries = self.outputs(entries);
                self.call("object_of", [entries])
            }
            Formula::Optional(id) => {
                let field = self.output(&Formula::Field(*id));
                self.call("optional", [field])
            }
            Formula::Copy { items: Some(items), path } if path.is_empty() => reading_of(self.entry(*items)),
            Formula::Copy { items, path } => {
                let holder = items.map_or_else(|| "input".into(), |items| self.entry(items));
                self.call("copy", [holder, syntax::string(path)])
            }
        }
    }

    /// How to write the terms among which `formula` chooses. Terms of different types meet only as outputs.
    fn writer_of_alternatives(&self, formula: &Formula) -> fn(&mut Body, &Formula) -> String {
        match value_type(formula, self.symbols.vocabulary) {
            ValueType::Data => |body, term| body.output(term),
            _ => |body, term| body.term(term),
        }
    }

    fn function(&mut self, function: Function, arguments: &[Formula]) -> String {
        if function.signature().repeats {
            let is_output = function == Function::Array;
            let write = |body: &mut Body, term: &Formula| if is_output { body.output(term) } else { body.term(term) };
            let terms = self.array(arguments, size, write);
            return self.call(library_name(function), [terms]);
        }
        let mut terms = Vec::from_iter(arguments.iter().map(|argument| self.term(argument)));
        let name = match (function, value_type(&arguments[0], self.symbols.vocabulary)) {
            (Function::Text | Function::ExactText, ValueType::List) => "list_text",
            (Function::Text | Function::ExactText, ValueType::Datetime) => {
                terms = vec![self.call("datetime_text", terms)];
                "text"
            }
            (Function::ExactText, ValueType::Number) => "exact_text",
            (Function::Substring, _) if terms.len() == 2 => "slice_from",
            _ => library_name(function),
        };
        if name == "calendar" {
            terms.insert(0, syntax::string(function.name()));
        }
        self.call(name, terms)
    }

    /// `how` says what to take of the terms that `write` gives, one for each item for which `filter` is true.
    fn over(
        &mut self,
        items: FieldId,
        how: &str,
        filter: Option<&Expr>,
        write: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let field = self.reading(items);
        let terms = self.for_each_item(items, &field, |body| {
            let Some(filter) = filter else { return write(body) };
            let arguments = [body.condition(filter), write(body)];
            body.call("where", arguments)
        });
        let terms = self.bind(&terms);
        self.call("over", [field, syntax::string(how), terms])
    }

    /// The truth of a condition inside a term. It gets a variable unless it is one short call.
    fn condition(&mut self, expr: &Expr) -> String {
        let truth = self.truth(expr);
        if condition::is_one_test(expr) { truth } else { self.bind(&truth) }
    }

    /// A field as a term sees it. A request's reading has lost the letter case, or the order of a list.
    fn as_sent(&mut self, id: FieldId) -> String {
        let vocabulary = self.symbols.vocabulary;
        let field = &vocabulary[id].source;
        let reading = self.reading(id);
        if vocabulary.is_calculated(id) || !field.ignore_case && field.kind != FieldType::List {
            return reading;
        }
        let (holder, path) = match self.symbols.holder(id) {
            Some((items, path)) => (self.entry(items), path),
            None => ("input".into(), field.path.as_str()),
        };
        let if_missing = field.if_missing.as_ref().map_or_else(|| "null".into(), syntax::json);
        self.call("as_sent", [reading, holder, syntax::string(path), if_missing])
    }

    fn constant(&mut self, datum: &Datum) -> String {
        match datum {
            Datum::Number(number) => match number.to_number().map(|plain| syntax::scalar(&Scalar::Number(plain))) {
                Some(plain) if plain.len() <= MAX_PLAIN_CHARS && number.to_f64().abs() < 1e15 => plain,
                _ => self.call("long_number", [syntax::string(&all_digits(number))]),
            },
            Datum::Instant(instant) => syntax::scalar(&Scalar::Instant(*instant)),
            Datum::Data(value) => reading_of(syntax::json(value)),
            Datum::Nothing => self.symbols.calc("nothing"),
            plain => syntax::json(&plain.to_json()),
        }
    }
}

fn reading_of(value: String) -> String {
    syntax::object([("value", value)])
}

/// A constant is a decimal, so some power of ten makes it whole.
fn all_digits(constant: &Fraction) -> String {
    let (mut whole, mut exponent) = (constant.clone(), 0);
    while !whole.is_integer() {
        whole *= Fraction::from(10i64);
        exponent -= 1;
    }
    let padded = whole.as_ratio().numerator().to_string();
    let digits = padded.trim_end_matches('0');
    format!("{digits}e{}", exponent + (padded.len() - digits.len()) as i64)
}

/// The name in documents, unless that is one of Rego's own.
fn library_name(function: Function) -> &'static str {
    use Function::*;
    match function {
        Add | Subtract | Multiply | Divide | Power | Modulo | Join | Amount | Part | List | FirstPresent | Date
        | Datetime => function.name(),
        Min => "lowest",
        Max => "highest",
        Abs => "absolute",
        Sqrt => "square_root",
        Number => "spelled_number",
        Text | ExactText => "text",
        Upper => "upper_case",
        Lower => "lower_case",
        Substring => "slice",
        Array => "array_of",
        Year | Month | Day | Weekday | Hour | Minute => "calendar",
    }
}

/// How many calls it takes to write `formula`, and at least one.
pub fn size(formula: &Formula) -> usize {
    formula.walk().len() + formula.conditions().into_iter().map(condition::size).sum::<usize>()
}

fn value_type(formula: &Formula, vocabulary: &Vocabulary) -> ValueType {
    match formula {
        Formula::Constant(datum) => datum.value_type(),
        Formula::Field(id) => ValueType::of(vocabulary[*id].kind()).unwrap_or(ValueType::Data),
        Formula::If { .. } | Formula::Call(Function::FirstPresent, _) => {
            let types = formula.parts().into_iter().map(|part| value_type(part, vocabulary));
            types.reduce(|one, other| if one == other { one } else { ValueType::Data }).unwrap_or(ValueType::Data)
        }
        Formula::Call(function, _) => function.signature().result,
        Formula::Over { take: Take::Any | Take::Every, .. } => ValueType::Boolean,
        Formula::Over { take: Take::List, .. } => ValueType::List,
        Formula::Round { .. } | Formula::Elapsed { .. } | Formula::Length(_) | Formula::Over { .. } => {
            ValueType::Number
        }
        Formula::Object(_) | Formula::Optional(_) | Formula::Copy { .. } | Formula::Each { .. } => ValueType::Data,
    }
}
