//! Values as terms, and as the fields, formulas and tables of the policy.

use std::sync::Arc;

use messages::msg;
use model::{Condition, Field, FieldType, Function, Op, Table, TableMatch, Take, Term, fresh_name, naming};

use super::builder::{Builder, Built, Facts};
use super::inputs::words;
use super::value::{NULL, Object, Row, Rows, Value, child_path};
use crate::import::kinds::of_constant;
use crate::import::logic::and;

impl Builder {
    /// Its type, if that is known and a field can have it.
    pub fn kind(&self, value: &Value) -> Option<FieldType> {
        match value {
            Value::Constant(constant) => of_constant(constant),
            Value::Request(path) | Value::Passed(path) => self.inputs.kind(path),
            Value::Term(_, kind) => Some(*kind),
            Value::Test(_) => Some(FieldType::Boolean),
            Value::List(rows) => {
                let is_text = |value| self.kind(value) == Some(FieldType::Text) && !self.is_optional(value);
                rows.values().all(is_text).then_some(FieldType::List)
            }
            Value::Items(items) => (self.kind(&items.each) == Some(FieldType::Text)).then_some(FieldType::List),
            Value::Cases(rows) => {
                let is_open = |value: &Value| match value {
                    Value::Request(path) => self.inputs.kind(path).is_none(),
                    other => matches!(other, Value::Passed(_)) || *other == NULL,
                };
                let mut kinds = rows.values().filter(|value| !is_open(value)).map(|value| self.kind(value));
                let first = kinds.next()??;
                kinds.all(|kind| kind == Some(first)).then_some(first)
            }
            Value::Duration(..) | Value::Object(_) | Value::Function(_) => None,
        }
    }

    /// The type that `values` share. Those of the request go by the others.
    pub fn common_kind(&mut self, values: &[&Value], likely: FieldType) -> FieldType {
        let own = values.iter().filter(|value| !matches!(value, Value::Request(_) | Value::Passed(_)));
        own.chain(values).find_map(|value| self.kind(value)).unwrap_or_else(|| {
            let paths = values.iter().filter_map(|value| value.path());
            paths.fold(likely, |likely, path| self.inputs.guess(path, likely))
        })
    }

    /// Whether the model itself may leave it null.
    pub fn is_optional(&self, value: &Value) -> bool {
        match value {
            Value::Passed(_) => true,
            Value::Cases(rows) => rows.values().any(|value| self.is_optional(value)) || self.has_gap(rows),
            Value::Object(object) => object.is_optional,
            other => *other == NULL || other.path().is_some_and(|path| self.may_be_missing(path)),
        }
    }

    pub fn term(&mut self, value: &Value, kind: FieldType) -> Built<Term> {
        let is_kind = |builder: &Self| builder.kind(value) == Some(kind);
        Ok(match value {
            Value::Request(path) | Value::Passed(path) => {
                self.inputs.read(path, kind)?;
                if matches!(value, Value::Passed(_)) {
                    self.inputs.make_optional(path);
                }
                Term::field(path)
            }
            Value::Constant(constant) if is_kind(self) => Term::Constant(constant.clone()),
            Value::Term(term, _) if is_kind(self) => term.clone(),
            Value::Test(Condition::Test(test))
                if is_kind(self) && test.op == Op::Is && test.value() == Some(&true.into()) =>
            {
                Term::field(&test.field)
            }
            Value::Test(condition) if is_kind(self) => {
                branch(condition.clone(), Term::constant(true), Term::constant(false))
            }
            Value::Cases(rows) => self.cases_term(value, rows, kind)?,
            Value::List(rows) if kind == FieldType::List => self.list_term(value, rows)?,
            Value::Items(items) if kind == FieldType::List => {
                self.over(items, Take::List, |builder, each| builder.operand(each, FieldType::Text))?
            }
            _ => return Err(msg!("model-wrong-type", kind = kind.label())),
        })
    }

    /// A term for a value that an operator or a function fails without.
    pub fn operand(&mut self, value: &Value, kind: FieldType) -> Built<Term> {
        if matches!(kind, FieldType::Number | FieldType::Text) && self.fails_on(value) {
            return Ok(if kind == FieldType::Number { Term::constant(0) } else { Term::constant("") });
        }
        let term = self.term(value, kind)?;
        if let Term::Field(path) = &term {
            self.risk(path);
        }
        Ok(term)
    }

    fn cases_term(&mut self, value: &Value, rows: &Rows, kind: FieldType) -> Built<Term> {
        let is_optional = self.is_optional(value);
        if (is_optional || rows.table.is_some()) && !self.varies(value) {
            return self.column(rows, kind).map(Term::Field);
        }
        if self.has_gap(rows) || rows.rows.len() > model::limits::VALUE_LEVELS {
            return Err(msg!("model-per-item"));
        }
        let mut nested = None;
        for row in rows.rows.iter().rev() {
            let term = self.term(&row.value, kind)?;
            nested = Some(match nested {
                Some(otherwise) => branch(row.when.clone(), term, otherwise),
                None => term,
            });
        }
        Ok(nested.unwrap_or_default())
    }

    fn list_term(&mut self, value: &Value, rows: &Rows) -> Built<Term> {
        let texts = rows.values().map(|value| self.term(value, FieldType::Text)).collect::<Built<Vec<_>>>()?;
        if rows.is_unconditional() {
            return Ok(Term::Call(Function::List, texts));
        }
        if self.varies(value) {
            return Err(msg!("model-per-item"));
        }
        self.gathered(rows, texts, Field::new("", FieldType::List))
    }

    /// A field of a table in which every row counts that holds.
    pub fn gathered(&mut self, rows: &Rows, terms: Vec<Term>, field: Field) -> Built<Term> {
        let is_optional = matches!(field.take, Some(Take::Min | Take::Max)) && self.has_gap(rows);
        let terms = terms.into_iter().map(Some).collect();
        let label = match (field.take, &rows.table) {
            (Some(Take::Count), Some(table)) => msg!("model-label-count", table = &**table).text(),
            _ => self.label.clone(),
        };
        self.add_column(&label, rows, TableMatch::All, terms, field, is_optional).map(Term::Field)
    }

    /// The path of a field that holds `value`.
    pub fn field(&mut self, value: &Value, kind: FieldType) -> Built<String> {
        match self.term(value, kind)? {
            Term::Field(path) => Ok(path),
            _ if self.varies(value) => Err(msg!("model-per-item")),
            term => self.formula(None, term, kind),
        }
    }

    pub fn formula(&mut self, label: Option<&str>, term: Term, kind: FieldType) -> Built<String> {
        let is_same = |field: &&Field| {
            field.formula.as_ref() == Some(&term) && label.is_none_or(|label| field.label.as_deref() == Some(label))
        };
        if let Some(field) = self.values.iter().find(is_same) {
            return Ok(field.path.clone());
        }
        let facts = Facts { terms: vec![term.clone()], ..Facts::default() };
        self.add_value(label, Field { formula: Some(term), ..Field::new("", kind) }, facts)
    }

    /// The field of a lookup table with these rows.
    fn column(&mut self, rows: &Rows, kind: FieldType) -> Built<String> {
        if let Some((_, path)) = self.columns.iter().find(|(known, _)| known == rows) {
            return Ok(path.clone());
        }
        let mut flat = Rows { table: rows.table.clone(), rows: Vec::new() };
        for row in &rows.rows {
            self.flatten_row(row.clone(), kind, &mut flat.rows)?;
        }
        let term = |value: &Value| (*value != NULL).then(|| self.term(value, kind)).transpose();
        let terms = flat.values().map(term).collect::<Built<Vec<_>>>()?;
        let is_optional = terms.contains(&None) || self.has_gap(&flat);
        let label = match &rows.rows[..] {
            [.., Row { value: Value::Passed(path), .. }] => {
                msg!("model-label-or-sent", label = self.label_of(path)).text()
            }
            _ => self.label.clone(),
        };
        let path = self.add_column(&label, &flat, TableMatch::First, terms, Field::new("", kind), is_optional)?;
        self.columns.push((rows.clone(), path.clone()));
        Ok(path)
    }

    /// A cell cannot be missing, so a row whose value may be becomes one that sets it and one that does not.
    fn flatten_row(&mut self, row: Row, kind: FieldType, flat: &mut Vec<Row>) -> Built<()> {
        let inner = match &row.value {
            value if *value == NULL || !self.is_optional(value) => None,
            Value::Cases(inner) => Some(inner.rows.clone()),
            value => {
                self.term(value, kind)?;
                let present = self.presence(value)?;
                let when = and([row.when.clone(), present.clone()]);
                let is_sure = when == row.when;
                flat.push(Row { when, ..row.clone() });
                if is_sure {
                    return Ok(());
                }
                Some(Vec::new())
            }
        };
        let Some(inner) = inner else {
            flat.push(row);
            return Ok(());
        };
        let has_default = inner.last().is_some_and(|last| last.when == Condition::ALWAYS);
        for part in inner {
            self.spend(row.when.tests().len())?;
            self.flatten_row(Row { when: and([row.when.clone(), part.when]), ..part }, kind, flat)?;
        }
        flat.extend((!has_default).then_some(Row { value: NULL, ..row }));
        Ok(())
    }

    /// Columns of the same rows share one table.
    fn add_column(
        &mut self,
        label: &str,
        rows: &Rows,
        mode: TableMatch,
        terms: Vec<Option<Term>>,
        field: Field,
        is_optional: bool,
    ) -> Built<String> {
        let listed = &rows.rows[..rows.rows.len() - usize::from(mode == TableMatch::First && rows.has_default())];
        let name = Some(rows.table.as_deref().unwrap_or(label).to_owned());
        let is_same = |table: &Table| {
            (table.mode, &table.name) == (mode, &name)
                && rows.table.is_some()
                && table.rules.iter().map(|row| &row.when).eq(listed.iter().map(|row| &row.when))
        };
        let at = self.tables.iter().position(is_same).unwrap_or(self.tables.len());
        if at == self.tables.len() {
            let wanted = name.as_deref().and_then(naming::identifier).unwrap_or_else(|| "table".into());
            let id = fresh_name(&wanted, |id| self.tables.iter().any(|table| table.id == id));
            let row = |(row, number): (&Row, usize)| {
                let name = row.name.as_deref().map(String::from);
                Arc::new(model::Row { id: format!("row-{number}"), name, when: row.when.clone(), ..Default::default() })
            };
            let rules = listed.iter().zip(1..).map(row).collect();
            self.tables.push(Table { id, name, mode, rules, ..Table::default() });
        }
        let facts = Facts { is_optional, terms: terms.iter().flatten().cloned().collect(), ..Facts::default() };
        let path = self.add_value(Some(label), Field { table: Some(self.tables[at].id.clone()), ..field }, facts)?;
        let Table { rules, otherwise, .. } = &mut self.tables[at];
        let settings = rules.iter_mut().map(|row| &mut Arc::make_mut(row).set).chain([otherwise]);
        settings.zip(terms).for_each(|(set, term)| set.extend(term.map(|term| (path.clone(), term))));
        Ok(path)
    }

    /// `value` with a card for each part of it that is calculated. The model calls it `path`.
    pub fn named(&mut self, value: Value, path: &str) -> Built<Value> {
        /// With more cases than this, a table is easier to read than a formula.
        const FORMULA_CASES: usize = 2;
        let value = self.factored(value)?;
        if let Value::Object(Object { base, entries, is_optional }) = value {
            let entry = |(key, value): (String, Value)| Ok((key.clone(), self.named(value, &child_path(path, &key))?));
            let entries = entries.into_iter().map(entry).collect::<Built<_>>()?;
            return Ok(Value::Object(Object { base, entries, is_optional }));
        }
        let is_calculated = matches!(value, Value::Term(..) | Value::Test(_) | Value::Cases(_));
        let kind = self.kind(&value).filter(|kind| is_calculated && !matches!(kind, FieldType::Items));
        let is_open_list = kind == Some(FieldType::List) && matches!(value, Value::Cases(_));
        let Some(kind) = kind.filter(|_| !self.varies(&value) && value.literal().is_none() && !is_open_list) else {
            return Ok(value);
        };
        let label = self.label_of(path);
        let outer = std::mem::replace(&mut self.label, label.clone());
        let term = match &value {
            Value::Cases(rows) if rows.rows.len() > FORMULA_CASES => self.column(rows, kind).map(Term::Field),
            other => self.term(other, kind),
        };
        self.label = outer;
        let path = match term? {
            Term::Field(path) if !path.starts_with('#') && self.facts.contains_key(&path) => path,
            Term::Field(path) if !path.starts_with('#') => return Ok(Value::Request(path)),
            term => self.formula(Some(&label), term, kind)?,
        };
        Ok(Value::field(&path, kind))
    }

    /// Starts on a node or a decision.
    pub fn enter(&mut self, name: &str) {
        self.part = words(name);
        self.label.clone_from(&self.part);
    }
}

pub fn branch(when: Condition, then: Term, otherwise: Term) -> Term {
    Term::If { when: Box::new(when), then: Box::new(then), otherwise: Box::new(otherwise) }
}
