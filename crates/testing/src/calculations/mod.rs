//! Valid policies with formulas, tables and items, and requests for them.

mod inputs;
mod terms;

use std::sync::Arc;

use fastrand::Rng;
use model::{CompiledPolicy, Outcome, Request, ValueType, request};
use serde_json::{Map, Value, json};

use self::inputs::Input;
use self::terms::Terms;

/// One seed always gives the same policies and requests. All of its policies read the same fields of the request.
pub struct Calculations {
    rng: Rng,
    is_linear: bool,
    inputs: Vec<Input>,
}

impl Calculations {
    /// Keeps to what the analysis decides exactly, over fields with so few values that every request can be tried.
    pub fn linear(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), is_linear: true, inputs: inputs::small() }
    }

    /// Uses every kind of term.
    pub fn full(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), is_linear: false, inputs: inputs::varied() }
    }

    pub fn policy(&mut self, key: &str) -> Arc<CompiledPolicy> {
        crate::policy(self.document(key))
    }

    pub fn document(&mut self, key: &str) -> Value {
        let mut fields = Vec::from_iter(self.inputs.iter().map(|input| input.field.clone()));
        let mut terms = Terms::new(self.rng.fork(), self.is_linear, &fields);
        let mut tables = Vec::new();
        for number in 0..self.rng.usize(1..=if self.is_linear { 3 } else { 5 }) {
            match self.rng.u8(..5) {
                0 => tables.push(self.table(number, "all", &mut terms, &mut fields)),
                1 => tables.push(self.table(number, "first", &mut terms, &mut fields)),
                _ => fields.push(self.formula(number, &mut terms)),
            }
        }
        if self.is_linear && self.rng.u8(..3) == 0 {
            fields.push(terms.quotient());
        }
        self.rng.shuffle(&mut fields);
        let rules = (0..self.rng.usize(1..5)).map(
            |number| json!({"id": format!("r{number}"), "when": terms.condition(2), "then": self.then(&mut terms)}),
        );
        let rules = Vec::from_iter(rules);
        let scope = if self.rng.u8(..5) == 0 { terms.condition(1) } else { json!({"all": []}) };
        let guarantee = json!({"id": "g", "when": terms.condition(1), "never": [self.rng.choice(Outcome::ALL)]});
        crate::document(json!({
            "key": key,
            "fields": fields,
            "tables": tables,
            "scope": scope,
            "rules": rules,
            "otherwise": (self.rng.u8(..6) > 0).then(|| self.then(&mut terms)),
            "guarantees": Vec::from_iter(self.rng.bool().then_some(guarantee)),
        }))
    }

    /// `document` after one small edit, which leaves it valid: of a number, an outcome, or which rows and rules it has.
    pub fn edited(&mut self, document: &Value) -> Value {
        loop {
            let mut edited = document.clone();
            let mut places = Vec::new();
            editable(document, String::new(), &mut places);
            let place = self.rng.choice(places).expect("a document has rules");
            match edited.pointer_mut(&place).expect("the place was found in it") {
                Value::Array(rules) => _ = rules.remove(self.rng.usize(..rules.len())),
                outcome @ Value::String(_) => *outcome = json!(self.rng.choice(Outcome::ALL)),
                number => *number = json!(number.as_f64().unwrap_or(0.0) + if self.rng.bool() { 1.0 } else { -2.0 }),
            }
            let read = model::Document::try_from(edited.clone()).ok();
            if edited != *document && read.and_then(|it| it.compile_policy()).is_some_and(|compiled| compiled.is_ok()) {
                return edited;
            }
        }
    }

    /// It always has a readable `now`. Some have missing and unreadable values, or a value at a calculated field's path.
    pub fn request(&mut self) -> Request {
        let mut request = inputs::at_fixed_time();
        let spoiled = self.rng.choice([0, 0, 0, 1, 3]).unwrap_or(0);
        for input in &self.inputs {
            let value = match (self.rng.u8(..10) < spoiled).then(|| self.rng.bool()) {
                None => self.rng.choice(&input.readable).cloned(),
                Some(true) => self.rng.choice(&input.faulty).cloned(),
                Some(false) => None,
            };
            request::set(&mut request, input.path(), value);
        }
        request.extend((self.rng.u8(..8) == 0).then(|| ("v0".into(), json!(1))));
        request
    }

    /// For [`linear`](Self::linear): each field with every value that it can read, with none, and with one that it cannot.
    pub fn all_requests(&self) -> Vec<Request> {
        assert!(self.is_linear, "only the linear policies have few enough requests");
        self.inputs.iter().fold(vec![inputs::at_fixed_time()], |requests, input| {
            let values = input.readable.iter().chain(&input.faulty).cloned().map(Some).chain([None]);
            let extended = values.flat_map(|value| {
                requests.iter().cloned().map(move |mut request| {
                    request::set(&mut request, input.path(), value.clone());
                    request
                })
            });
            extended.collect()
        })
    }

    fn formula(&mut self, number: usize, terms: &mut Terms) -> Value {
        let kind = terms.any_type();
        let formula = terms.term(kind, 3);
        let mut field = self.field(format!("v{number}"), kind);
        field["formula"] = formula;
        terms.declare(&field);
        field
    }

    fn field(&mut self, path: String, kind: ValueType) -> Value {
        let mut field = json!({"path": path, "type": kind.field_type()});
        match (kind, self.rng.u8(..8)) {
            (ValueType::Number, 0) => field["type"] = "integer".into(),
            (ValueType::Number, 1) => field["min"] = (-1).into(),
            (ValueType::Number, 2) => field["max"] = 4.into(),
            (ValueType::Number, 3) if !self.is_linear => field["show"] = json!("percent"),
            (ValueType::Number, 4) if !self.is_linear => field["show"] = json!({"money": "$"}),
            (ValueType::Text | ValueType::List, 0) if !self.is_linear => field["ignore_case"] = true.into(),
            (ValueType::Text, 1..4) => (field["type"], field["values"]) = (json!("choice"), json!(terms::WORDS)),
            _ => {}
        }
        field
    }

    /// A table with a number, and with reasons or a second value. It adds them to `fields`.
    fn table(&mut self, number: usize, mode: &str, terms: &mut Terms, fields: &mut Vec<Value>) -> Value {
        let id = format!("t{number}");
        let is_scorecard = mode == "all";
        let second_type = if is_scorecard { ValueType::List } else { terms.any_type() };
        let mut first = self.field(format!("v{number}"), ValueType::Number);
        let mut second = self.field(format!("w{number}"), second_type);
        if self.rng.u8(..3) == 0 {
            first["if_missing"] = 1.into();
        }
        if is_scorecard {
            first["take"] = json!(self.rng.choice(["sum", "sum", "sum", "count", "min", "max"]));
        }
        if is_scorecard && !self.is_linear && self.rng.bool() {
            second["order"] = json!({"by": first["path"], "lowest_first": self.rng.bool()});
            second["at_most"] = self.rng.u8(1..4).into();
        }
        let (rows, has_otherwise) = (self.rng.usize(..5), self.rng.bool());
        let mut set = |terms: &mut Terms| {
            let types = [("v", ValueType::Number), ("w", if is_scorecard { ValueType::Text } else { second_type })];
            let set = types.into_iter().filter_map(|(name, kind)| {
                let levels = usize::from(self.rng.u8(..4) == 0);
                let term = if levels == 0 { terms.constant(kind) } else { terms.term(kind, levels) };
                (self.rng.u8(..6) > 0).then(|| (format!("{name}{number}"), term))
            });
            Map::from_iter(set)
        };
        let rows = (0..rows).map(|row| json!({"id": format!("l{row}"), "when": terms.condition(1), "set": set(terms)}));
        let rows = Vec::from_iter(rows);
        let table = json!({"id": id, "match": mode, "rules": rows, "otherwise": has_otherwise.then(|| set(terms))});
        for mut field in [first, second] {
            field["table"] = id.as_str().into();
            terms.declare(&field);
            fields.push(field);
        }
        table
    }

    fn then(&mut self, terms: &mut Terms) -> Value {
        let mut then = json!({"outcome": self.rng.choice(Outcome::ALL)});
        if self.is_linear {
            if self.rng.u8(..4) == 0 {
                then["formulas"] = json!({"out": terms.term(ValueType::Number, 1)});
            }
            return then;
        }
        let outputs = (0..self.rng.usize(..3)).map(|number| (format!("out {number}"), terms.output(2)));
        then["formulas"] = Map::from_iter(outputs).into();
        if self.rng.u8(..4) == 0 {
            let kind = terms.any_type();
            then["message"] = "It is {value}, {not a value}".into();
            then["message_values"] = json!({"value": terms.term(kind, 0)});
        }
        then
    }
}

/// Adds the JSON pointer of each outcome, each list of rules and each number of a term or a test.
fn editable(value: &Value, at: String, places: &mut Vec<String>) {
    let key = at.rsplit('/').next().unwrap_or_default();
    match value {
        Value::Object(entries) => entries.iter().for_each(|(key, it)| editable(it, format!("{at}/{key}"), places)),
        Value::Array(entries) => {
            places.extend((key == "rules" && entries.len() > 1).then(|| at.clone()));
            entries.iter().enumerate().for_each(|(index, it)| editable(it, format!("{at}/{index}"), places));
        }
        Value::Number(_) if !["min", "max", "format"].contains(&key) => places.push(at),
        Value::String(_) if key == "outcome" => places.push(at),
        _ => {}
    }
}
