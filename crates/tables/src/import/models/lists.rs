//! Lists: those that a model writes out or collects from a table, and the request's arrays of texts or of items.

use messages::{Message, msg};
use model::{Condition, Field, FieldType, Function, Op, Operand, Take, Term};

use super::builder::{Builder, Built, Facts, Need};
use super::terms::branch;
use super::value::{Items, Json, NULL, Object, Row, Rows, Value, is_under};
use crate::import::logic::{NEVER, and, missing, not, or, present, truth};

/// What is done with each entry.
pub type Each<'a, T> = &'a mut dyn FnMut(&mut Builder, &Value) -> Built<T>;

/// Stands for an entry of a list of texts while a condition on it is worked out.
const ENTRY: &str = "#entry";

impl Builder {
    pub fn items(&mut self, path: &str) -> Built<Items> {
        self.inputs.read(path, FieldType::Items)?;
        self.risk(path);
        Ok(Items { path: path.into(), filter: Condition::ALWAYS, each: Box::new(Value::Object(Object::over(path))) })
    }

    /// Works on one of `items`. What the engine fails on there becomes a check of all of them.
    pub fn inside<T>(&mut self, items: &Items, work: impl FnOnce(&mut Self, &Value) -> Built<T>) -> Built<T> {
        if self.loops.contains(&items.path) {
            return Err(msg!("model-same-items", path = &items.path));
        }
        let before = (self.risks.len(), self.required.len(), self.readable.len(), self.faults.len());
        self.loops.push(items.path.clone());
        let done = self.guarded(items.filter.clone(), |builder| work(builder, &items.each));
        self.loops.pop();
        let done = done?;

        let varies = |condition: &Condition| condition.paths().any(|path| is_under(path, &items.path));
        let is_inside = |need: &mut Need| varies(&need.when) || is_under(&need.path, &items.path);
        // The terms over the items have no value without these.
        self.risks.extract_if(before.0.., is_inside).for_each(drop);
        let required: Vec<_> = self.required.extract_if(before.1.., is_inside).collect();
        let readable: Vec<_> = self.readable.extract_if(before.2.., is_inside).collect();
        let count = |filter| over(&Items { filter, ..items.clone() }, Take::Count, None);
        for Need { when, path } in readable {
            self.check(count(and([when, or([present(&path), missing(&path)])])))?;
        }
        for Need { when, path } in required {
            let is_many = matches!(self.domain(&path).map(|it| it.kind), Some(FieldType::List | FieldType::Items));
            let of = if is_many { Term::Length(path) } else { Term::Field(path) };
            self.check(over(&Items { filter: when, ..items.clone() }, Take::Distinct, Some(of)))?;
        }
        for (fault, name) in self.faults.extract_if(before.3.., |(fault, _)| varies(fault)).collect::<Vec<_>>() {
            let some = self.compare(Op::AtLeast, &Value::Term(count(fault), FieldType::Number), &Value::constant(1))?;
            self.fault(some, name);
        }
        Ok(done)
    }

    /// Rejects where the number `term` has no value.
    fn check(&mut self, term: Term) -> Built<()> {
        let path = self.field(&Value::Term(term, FieldType::Number), FieldType::Number)?;
        self.readable.push(self.need(&path));
        Ok(())
    }

    pub fn over(
        &mut self,
        items: &Items,
        take: Take,
        of: impl FnOnce(&mut Self, &Value) -> Built<Term>,
    ) -> Built<Term> {
        Ok(over(items, take, Some(self.inside(items, of)?)))
    }

    /// `list` in a form whose entries can be gone through.
    fn entries_of(&mut self, list: &Value) -> Built<Value> {
        match list {
            _ if self.fails_on(list) => Ok(Value::list([])),
            Value::Request(path) | Value::Passed(path) if self.inputs.kind(path) != Some(FieldType::List) => {
                self.items(path).map(Value::Items)
            }
            Value::List(_) | Value::Items(_) | Value::Cases(_) => Ok(list.clone()),
            _ if self.kind(list) == Some(FieldType::List) => Err(msg!("model-list-of-texts")),
            _ => Err(msg!("model-wrong-type", kind = FieldType::List.label())),
        }
    }

    /// `work` on the list of the case that holds. Where there is none, the engine fails.
    fn in_each_case(&mut self, rows: &Rows, work: Each<Value>) -> Built<Value> {
        let mut earlier = Vec::new();
        let rows = rows.map(|row| {
            let guard = and(earlier.iter().cloned().chain([row.when.clone()]));
            self.spend(earlier.len())?;
            earlier.push(not(row.when.clone()));
            let is_none = row.value == NULL || matches!(row.value, Value::Passed(_));
            if is_none { Ok(NULL) } else { self.guarded(guard, |builder| work(builder, &row.value)) }
        })?;
        let value = rows.into_cases();
        if let Some(kind) = self.kind(&value).filter(|_| self.is_optional(&value) && !self.varies(&value)) {
            let path = self.field(&value, kind)?;
            self.required.push(self.need(&path));
        }
        Ok(value)
    }

    /// Keeps the entries for which `change` gives a condition that holds, as the values that it gives.
    pub fn transformed(&mut self, list: &Value, change: Each<(Condition, Value)>) -> Built<Value> {
        Ok(match self.entries_of(list)? {
            Value::Items(items) => {
                let (filter, each) = self.inside(&items, change)?;
                Value::Items(Items { filter: and([items.filter, filter]), each: Box::new(each), ..items })
            }
            Value::List(mut rows) => {
                for row in &mut rows.rows {
                    let (filter, value) = self.guarded(row.when.clone(), |builder| change(builder, &row.value))?;
                    (row.when, row.value) = (and([row.when.clone(), filter]), value);
                }
                rows.into_list()
            }
            Value::Cases(rows) => self.in_each_case(&rows, &mut |builder, list| builder.transformed(list, change))?,
            other => other,
        })
    }

    /// That an entry passes `test`. `reads_keys` says that the entries are objects.
    pub fn some(&mut self, list: &Value, reads_keys: bool, test: Each<Condition>) -> Built<Condition> {
        if let Value::Request(path) = list {
            self.inputs.guess(path, if reads_keys { FieldType::Items } else { FieldType::List });
        }
        let is_texts = match list {
            Value::List(_) | Value::Items(_) => false,
            _ => self.kind(list).map_or(!reads_keys && list.path().is_some(), |kind| kind == FieldType::List),
        };
        if is_texts {
            self.facts.insert(ENTRY.into(), Facts { kind: Some(FieldType::Text), ..Facts::default() });
            let test = test(self, &Value::field(ENTRY, FieldType::Text))?;
            return self.some_text(list, &test);
        }
        match self.transformed(list, &mut |builder, entry| Ok((test(builder, entry)?, NULL)))? {
            Value::List(rows) => Ok(or(rows.rows.into_iter().map(|row| row.when))),
            passing => {
                let count = self.aggregate(Take::Count, &passing)?;
                self.compare(Op::AtLeast, &count, &Value::constant(1))
            }
        }
    }

    fn some_text(&mut self, list: &Value, test: &Condition) -> Built<Condition> {
        let mut has =
            |op, values: Vec<Json>| self.strict_test(list, FieldType::List, op, Operand::Value(values.into()));
        let values = |test: &Condition| test.tests().into_iter().flat_map(|it| it.constants()).cloned().collect();
        let is_made_of = |ops: [Op; 2]| {
            let parts = if test.parts().is_empty() { std::slice::from_ref(test) } else { test.parts() };
            let is_plain = |it: &model::Test| it.field == ENTRY && ops.contains(&it.op) && it.value().is_some();
            parts.iter().all(|part| matches!(part, Condition::Test(it) if is_plain(it)))
        };
        match test {
            Condition::Test(_) | Condition::Any(_) if is_made_of([Op::Is, Op::OneOf]) => has(Op::HasAny, values(test)),
            Condition::Test(_) | Condition::All(_) if is_made_of([Op::IsNot, Op::NoneOf]) => {
                has(Op::Only, values(test)).map(not)
            }
            Condition::Test(test)
                if let (Op::OneOf, Some(other @ Operand::Other(_))) = (test.op, &test.operand)
                    && test.field == ENTRY =>
            {
                self.strict_test(list, FieldType::List, Op::HasAny, other.clone())
            }
            Condition::Test(test)
                if let (Op::NoneOf, Some(other @ Operand::Other(_))) = (test.op, &test.operand)
                    && test.field == ENTRY =>
            {
                self.strict_test(list, FieldType::List, Op::Only, other.clone()).map(not)
            }
            _ if *test == NEVER => Ok(NEVER),
            _ => Err(msg!("model-list-of-texts")),
        }
    }

    /// That `entry` is in `list`.
    pub fn contains(&mut self, list: &Value, entry: &Value) -> Built<Condition> {
        let constants = |rows: &Rows| {
            let constant = |value: &Value| if let Value::Constant(it) = value { Some(it.clone()) } else { None };
            rows.values().map(constant).collect::<Option<Vec<_>>>().filter(|_| rows.is_unconditional())
        };
        match (list, entry) {
            _ if self.fails_on(list) => Ok(NEVER),
            (Value::List(rows), _) if let Some(constants) = constants(rows) => self.among(entry, &constants),
            (Value::List(_) | Value::Items(_), _) => {
                self.some(list, true, &mut |builder, other| builder.compare(Op::Is, entry, other))
            }
            (Value::Cases(rows), _) if rows.table.is_none() && !self.is_optional(list) => {
                self.by_cases(rows, |builder, list| builder.contains(list, entry))
            }
            (_, Value::Constant(text @ Json::String(_))) => {
                self.strict_test(list, FieldType::List, Op::HasAny, Operand::Value(vec![text.clone()].into()))
            }
            _ => {
                let other = self.field(list, FieldType::List)?;
                self.strict_test(entry, FieldType::Text, Op::OneOf, Operand::Other(other))
            }
        }
    }

    pub fn aggregate(&mut self, take: Take, list: &Value) -> Built<Value> {
        let number = |builder: &mut Self, value: &Value| builder.operand(value, FieldType::Number);
        let term = match list {
            Value::Cases(rows) => return self.in_each_case(rows, &mut |builder, list| builder.aggregate(take, list)),
            Value::Items(items) if take == Take::Count && items.filter == Condition::ALWAYS => {
                Term::Length(items.path.clone())
            }
            Value::Items(items) if take == Take::Count => over(items, take, None),
            Value::Items(items) => self.over(items, take, number)?,
            Value::List(rows) if take == Take::Count && rows.is_unconditional() => {
                return Ok(Value::constant(rows.rows.len()));
            }
            Value::List(rows) if rows.rows.is_empty() && take == Take::Sum => return Ok(Value::constant(0)),
            Value::List(_) if take == Take::Average => {
                let parts = [self.aggregate(Take::Sum, list)?, self.aggregate(Take::Count, list)?];
                Term::Call(Function::Divide, parts.iter().map(|part| number(self, part)).collect::<Built<_>>()?)
            }
            Value::List(rows) => {
                let term = |row: &Row| match take {
                    Take::Count => Ok(Term::constant(1)),
                    _ => self.guarded(row.when.clone(), |builder| number(builder, &row.value)),
                };
                let terms = rows.rows.iter().map(term).collect::<Built<Vec<_>>>()?;
                self.total(take, rows, terms)?
            }
            _ if take == Take::Count => return self.length(list, FieldType::List),
            _ => return Err(msg!("model-list-of-numbers")),
        };
        Ok(Value::Term(term, FieldType::Number))
    }

    fn total(&mut self, take: Take, rows: &Rows, terms: Vec<Term>) -> Built<Term> {
        let function = match take {
            Take::Min => Function::Min,
            Take::Max => Function::Max,
            _ => Function::Add,
        };
        if rows.is_unconditional() {
            Ok(Term::Call(function, terms))
        } else if !self.varies(&Value::List(rows.clone())) {
            self.gathered(rows, terms, Field { take: Some(take), ..Field::new("", FieldType::Number) })
        } else if function == Function::Add {
            let part = |(row, term): (&Row, Term)| branch(row.when.clone(), term, Term::constant(0));
            Ok(Term::Call(function, rows.rows.iter().zip(terms).map(part).collect()))
        } else {
            Err(msg!("model-per-item"))
        }
    }

    /// The entries of a list or of items, or the characters of a text.
    pub fn length(&mut self, value: &Value, likely: FieldType) -> Built<Value> {
        let kind = match value {
            _ if self.fails_on(value) => return Ok(Value::constant(0)),
            Value::List(_) | Value::Items(_) => return self.aggregate(Take::Count, value),
            Value::Constant(Json::String(text)) if text.is_ascii() => return Ok(Value::constant(text.len())),
            Value::Cases(rows) if rows.table.is_none() || self.kind(value).is_none() => {
                return self.in_each_case(rows, &mut |builder, value| builder.length(value, likely));
            }
            _ => self.common_kind(&[value], likely),
        };
        if !matches!(kind, FieldType::Text | FieldType::List | FieldType::Items) {
            return Err(msg!("model-wrong-type", kind = FieldType::List.label()));
        }
        let mut path = self.field(value, kind)?;
        self.risk(&path);
        // GoRules counts bytes, and a text in lower case has a value only where those are its characters.
        if kind == FieldType::Text && !self.is_feel() {
            path = self.field(&Value::Term(Term::Call(Function::Lower, vec![Term::Field(path)]), kind), kind)?;
        }
        Ok(Value::Term(Term::Length(path), FieldType::Number))
    }

    /// The entries of `list`, with those of each list inside it in its place.
    pub fn flattened(&mut self, list: &Value) -> Built<Value> {
        let rows = match list {
            Value::Cases(rows) => return self.in_each_case(rows, &mut Self::flattened),
            Value::List(rows) => rows,
            _ if self.kind(list) == Some(FieldType::List) => return Ok(list.clone()),
            _ => return Err(msg!("model-nested-lists")),
        };
        let is_open = |value: &Value| !matches!(value, Value::List(_)) && self.kind(value) == Some(FieldType::List);
        if rows.values().any(is_open) {
            let term = |value: &Value| {
                let kind = self.common_kind(&[value], FieldType::List);
                self.operand(value, if kind == FieldType::Text { kind } else { FieldType::List })
            };
            let terms = rows.values().map(term).collect::<Built<Vec<_>>>()?;
            let term = match rows.is_unconditional() {
                true => Term::Call(Function::List, terms),
                false => self.gathered(rows, terms, Field::new("", FieldType::List))?,
            };
            return Ok(Value::Term(term, FieldType::List));
        }
        let mut flat = Rows { table: rows.table.clone(), rows: Vec::new() };
        for row in &rows.rows {
            let inner = match &row.value {
                Value::List(inner) => inner.rows.clone(),
                Value::Object(_) | Value::Constant(_) => vec![Row::always(row.value.clone())],
                value if self.kind(value).is_some_and(|kind| kind != FieldType::Items) => {
                    vec![Row::always(value.clone())]
                }
                _ => return Err(msg!("model-nested-lists")),
            };
            self.spend(inner.len() * row.when.tests().len())?;
            let part = |part: Row| Row { name: row.name.clone(), when: and([row.when.clone(), part.when]), ..part };
            flat.rows.extend(inner.into_iter().map(part));
        }
        Ok(flat.into_list())
    }

    /// The entry at `index`, from 0, or from the end if it is negative.
    pub fn entry(&mut self, list: &Value, index: i64) -> Built<Value> {
        let skipped = usize::try_from(if index < 0 { -(index + 1) } else { index }).unwrap_or(usize::MAX);
        match list {
            Value::Cases(rows) => Ok(rows.map(|row| self.entry(&row.value, index))?.into_cases()),
            Value::List(rows) if skipped == 0 || rows.is_unconditional() => {
                let mut rows = rows.clone();
                if index < 0 {
                    rows.rows.reverse();
                }
                rows.rows.drain(..skipped.min(rows.rows.len()));
                Ok(rows.into_cases())
            }
            _ if *list == NULL => Ok(NULL),
            _ => Err(msg!("model-position")),
        }
    }

    /// The entry of `object` whose key is the text `key`.
    pub fn looked_up(&mut self, object: &Value, key: &Value) -> Built<Value> {
        let object = match self.factored(object.clone())? {
            Value::Object(object) if object.base.is_none() => object,
            _ => return Err(msg!("model-open-object")),
        };
        let row = |(name, entry): (String, Value)| Ok::<_, Message>(Row::new(self.among(key, &[name.into()])?, entry));
        Ok(Rows::of(object.entries.into_iter().map(row).collect::<Built<Vec<_>>>()?).into_cases())
    }

    /// That the text `value` has `part` in the place that `op` says.
    pub fn searches(&mut self, op: Op, value: &Value, part: &Value) -> Built<Condition> {
        match (value, part) {
            (Value::Constant(Json::String(text)), Value::Constant(Json::String(part))) => Ok(truth(match op {
                Op::StartsWith => text.starts_with(part),
                Op::EndsWith => text.ends_with(part),
                _ => text.contains(part),
            })),
            (_, Value::Constant(part @ Json::String(_))) => {
                self.strict_test(value, FieldType::Text, op, Operand::Value(part.clone()))
            }
            _ => Err(msg!("model-not-constant")),
        }
    }
}

fn over(items: &Items, take: Take, of: Option<Term>) -> Term {
    let filter = (items.filter != Condition::ALWAYS).then(|| Box::new(items.filter.clone()));
    Term::Over { items: items.path.clone(), take, of: of.map(Box::new), filter }
}
