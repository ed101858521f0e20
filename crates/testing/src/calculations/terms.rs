//! Random terms and conditions that have the right types, over the fields declared so far.

use fastrand::Rng;
use model::{Field, FieldType, Function, NOW, Rounding, TimeUnit, ValueType};
use serde_json::{Value, json};

use crate::samples::IP_RANGES;

pub const WORDS: [&str; 3] = ["x", "y", "z"];
/// A linear policy may only compare this field with constants.
const QUOTIENT: &str = "quotient";

pub struct Terms {
    rng: Rng,
    is_linear: bool,
    /// Those that a term may read here. Inside an `over` they include the item's.
    fields: Vec<Field>,
    has_quotient: bool,
}

impl Terms {
    pub fn new(rng: Rng, is_linear: bool, fields: &[Value]) -> Self {
        let mut terms = Self { rng, is_linear, fields: Vec::new(), has_quotient: false };
        fields.iter().for_each(|field| terms.declare(field));
        terms
    }

    pub fn declare(&mut self, field: &Value) {
        self.fields.push(serde_json::from_value(field.clone()).expect("a field"));
    }

    /// Declares a field that divides one linear term by another.
    pub fn quotient(&mut self) -> Value {
        let formula = json!({"divide": [self.number(1), self.number(1)]});
        self.has_quotient = true;
        json!({"path": QUOTIENT, "type": "number", "formula": formula})
    }

    pub fn any_type(&mut self) -> ValueType {
        use ValueType::*;
        let types: &[_] = if self.is_linear {
            &[Number, Number, Number, Text, Boolean]
        } else {
            &[Number, Number, Number, Number, Text, Text, Boolean, List, Date, Datetime]
        };
        *self.pick(types)
    }

    pub fn constant(&mut self, kind: ValueType) -> Value {
        match kind {
            ValueType::Number if self.is_linear => json!(self.pick([-2.0, -1.0, 0.0, 0.5, 1.0, 1.0, 2.0, 3.0, 5.0])),
            ValueType::Number => json!(self.pick([-1.0, 0.0, 0.1, 0.3, 0.43, 1.0, 2.0, 3.0, 12.0, 100.0])),
            ValueType::Boolean => json!(self.rng.bool()),
            ValueType::Date => json!({"date": "2026-01-31"}),
            ValueType::Datetime => json!({"datetime": "2026-03-01T00:00:00+01:00"}),
            ValueType::List => json!({"list": self.words()}),
            ValueType::Text | ValueType::Data => json!(self.pick(WORDS)),
        }
    }

    /// A term with at most `levels` around another.
    pub fn term(&mut self, kind: ValueType, levels: usize) -> Value {
        if levels == 0 || self.rng.u8(..6) == 0 {
            let field = self.field(|it| ValueType::of(it) == Some(kind)).filter(|_| self.rng.u8(..4) > 0);
            return field.map_or_else(|| self.constant(kind), |field| json!({"field": field.path}));
        }
        let inner = levels - 1;
        let choice = self.rng.u8(..12);
        if choice < 2 || self.is_linear && kind != ValueType::Number {
            return json!({"if": self.condition(1), "then": self.term(kind, inner), "else": self.term(kind, inner)});
        }
        match (kind, choice) {
            _ if self.is_linear => self.linear(inner),
            (_, 2) => json!({"first_present": [self.term(kind, 0), self.term(kind, inner)]}),
            (ValueType::Number, 3..7) => self.arithmetic(inner),
            (ValueType::Number, 7) => self.measure(),
            (ValueType::Number, 8 | 9) => {
                let take = self.pick(["count", "sum", "sum", "min", "max", "average", "distinct"]);
                let of = if take == "distinct" && self.rng.bool() { ValueType::Text } else { ValueType::Number };
                self.over(take, (take != "count").then_some(of), inner)
            }
            (ValueType::Boolean, _) => self.over(if choice < 7 { "any" } else { "every" }, None, inner),
            (ValueType::List, 3..7) => self.over("list", Some(ValueType::Text), inner),
            _ => self.call(kind, inner),
        }
    }

    /// A term, or the shape of an output.
    pub fn output(&mut self, levels: usize) -> Value {
        let inner = levels.saturating_sub(1);
        match if levels == 0 { self.rng.u8(..8) } else { self.rng.u8(..12) } {
            5 => json!({"constant": self.pick([json!(null), json!([1, "x"]), json!({"k": {"n": 0.5}})])}),
            6 => json!({"optional": self.field(|kind| kind != FieldType::Items).map(|field| field.path)}),
            7 => json!({"copy": self.pick(["user", "rate", "order.lines", "order.lines.about", "nowhere"])}),
            8 => json!({"object": {"p": self.output(inner), "q": self.output(inner)}}),
            9 => json!({"array": [self.output(inner), self.output(inner)]}),
            10 => json!({"when": self.condition(1), "give": self.output(inner)}),
            11 => self.within_items(|terms, items| {
                let give = json!({"object": {"price": terms.output(inner)}});
                json!({"each": items, "where": terms.condition(0), "give": give, "keep": terms.rng.bool()})
            }),
            _ => {
                let kind = self.any_type();
                self.term(kind, levels)
            }
        }
    }

    fn number(&mut self, levels: usize) -> Value {
        self.term(ValueType::Number, levels)
    }

    fn linear(&mut self, levels: usize) -> Value {
        let first = self.number(levels);
        match self.pick(["add", "add", "subtract", "min", "max", "abs", "multiply", "divide"]) {
            "abs" => json!({"abs": first}),
            name @ ("multiply" | "divide") => json!({name: [first, self.pick([-1.0, 0.5, 2.0, 3.0])]}),
            name => json!({name: [first, self.number(levels)]}),
        }
    }

    fn arithmetic(&mut self, levels: usize) -> Value {
        let first = self.number(levels);
        match self.pick(["add", "subtract", "multiply", "divide", "divide", "round", "power"]) {
            "round" => json!({self.pick(Rounding::ALL).name(): first, "decimals": self.rng.i8(-1..4)}),
            "power" => json!({"power": [first, self.pick([json!(2), json!(-3), json!(12), json!({"field": "b"})])]}),
            name => json!({name: [first, self.number(levels)]}),
        }
    }

    /// A length, or the time between two fields.
    fn measure(&mut self) -> Value {
        if self.rng.bool() {
            let has_length =
                |kind: FieldType| matches!(kind.family(), FieldType::Text | FieldType::List | FieldType::Items);
            return json!({"length": self.field(has_length).map(|field| field.path)});
        }
        let mut end =
            || self.field(|kind| matches!(kind, FieldType::Date | FieldType::Datetime)).map(|field| field.path);
        let (from, to) = (end(), end());
        json!({"elapsed": self.pick(TimeUnit::ALL), "from": from, "to": to.filter(|_| self.rng.bool()).unwrap_or(NOW.into())})
    }

    /// A call of any function that gives `kind`.
    fn call(&mut self, kind: ValueType, levels: usize) -> Value {
        let function = self.pick(Vec::from_iter(Function::ALL.into_iter().filter(|it| it.signature().result == kind)));
        let signature = function.signature();
        let count = self.rng.usize(signature.least..=if signature.repeats { 3 } else { signature.parameters.len() });
        let arguments = (0..count).map(|index| match (function, index) {
            (Function::Part, 1) => json!("."),
            (Function::Part | Function::Substring, 1..) => json!(self.rng.i8(-2..4)),
            _ => {
                let kind = *self.pick(signature.parameter(index).unwrap_or_default());
                self.term(kind, levels)
            }
        });
        let mut arguments = Vec::from_iter(arguments);
        json!({signature.name: if signature.is_unary() { arguments.remove(0) } else { arguments.into() }})
    }

    fn over(&mut self, take: &str, of: Option<ValueType>, levels: usize) -> Value {
        self.within_items(|terms, items| {
            let mut over = json!({"over": items, "take": take});
            if let Some(kind) = of {
                over["of"] = terms.term(kind, levels);
            }
            if terms.rng.u8(..3) > 0 {
                over["where"] = terms.condition(1);
            }
            over
        })
    }

    fn within_items(&mut self, make: impl FnOnce(&mut Self, &str) -> Value) -> Value {
        let items = self.field(|kind| kind == FieldType::Items).expect("the request has items");
        let outside = self.fields.len();
        self.fields.extend(items.item_fields());
        let made = make(self, &items.path);
        self.fields.truncate(outside);
        made
    }

    /// A condition with at most `levels` groups around a test.
    pub fn condition(&mut self, levels: usize) -> Value {
        match self.rng.u8(..if levels == 0 { 1 } else { 8 }) {
            0..4 => self.test(),
            4 => json!({"not": self.condition(levels - 1)}),
            group => {
                json!({if group == 5 { "any" } else { "all" }: [self.condition(levels - 1), self.condition(levels - 1)]})
            }
        }
    }

    fn test(&mut self) -> Value {
        let ordering = self.pick(["less_than", "at_most", "more_than", "at_least", "is", "is_not"]);
        if self.has_quotient && self.rng.u8(..3) == 0 {
            return json!({"field": QUOTIENT, "op": ordering, "value": self.constant(ValueType::Number)});
        }
        let Field { path, kind, .. } = self.field(|_| true).expect("the request has fields");
        let mut other = |wanted: FieldType| self.field(|kind| kind.family() == wanted).map(|field| field.path);
        let (alike, list) = (other(kind.family()), other(FieldType::List));
        let (op, key, operand) = match (kind.family(), self.rng.u8(..10)) {
            (FieldType::Items, _) | (_, 0) => {
                return json!({"field": path, "op": self.pick(["is_present", "is_missing"])});
            }
            (FieldType::Number, 1) => ("between", "value", json!([0, self.constant(ValueType::Number)])),
            (FieldType::Number, 2) => ("one_of", "value", json!([1, self.constant(ValueType::Number)])),
            (FieldType::Number, 3..8) => (ordering, "value", self.constant(ValueType::Number)),
            (FieldType::Number | FieldType::Date | FieldType::Datetime, _) => (ordering, "other", json!(alike)),
            (FieldType::Boolean, _) => ("is", "value", json!(self.rng.bool())),
            (FieldType::List, choice) => {
                let op = self.pick(["has_any", "has_all", "has_none", "only"]);
                if choice < 4 && !self.is_linear {
                    (op, "other", json!(list))
                } else {
                    (op, "value", json!(self.words()))
                }
            }
            _ if path == "user.ip" => ("in_ip_range", "value", json!(self.rng.choose_multiple(IP_RANGES, 2))),
            (_, 1 | 2) if !self.is_linear => (self.pick(["one_of", "none_of"]), "other", json!(list)),
            (_, 3) if !self.is_linear => ("is", "other", json!(alike)),
            _ => (self.pick(["is", "is_not"]), "value", json!(self.pick(WORDS))),
        };
        json!({"field": path, "op": op, key: operand})
    }

    /// Those that were declared last come up most, so that calculations build on each other.
    fn field(&mut self, wanted: impl Fn(FieldType) -> bool) -> Option<Field> {
        let fitting = Vec::from_iter(self.fields.iter().filter(|field| wanted(field.kind)));
        let from = if self.rng.bool() { fitting.len().saturating_sub(3) } else { 0 };
        self.rng.choice(&fitting[from..]).map(|&field| field.clone())
    }

    fn words(&mut self) -> Vec<&'static str> {
        WORDS.into_iter().filter(|_| self.rng.bool()).collect()
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> T {
        self.rng.choice(items).expect("there is something to pick")
    }
}
