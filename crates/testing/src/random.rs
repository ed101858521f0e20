//! Valid policies over every type and operator, and requests with missing and unreadable values.

mod machines;

use std::sync::Arc;

use fastrand::Rng;
use model::{CompiledPolicy, Day, FieldType, NOW, Op, Outcome, Request, request};
use serde_json::{Map, Value, json};

use crate::samples::{self, AWKWARD, FIELDS, IP_ADDRESSES, IP_RANGES, KEYS, ZONES};

type Fields = [(&'static str, FieldType)];

/// One seed always gives the same policies and requests. All of them draw on the same few fields.
pub struct Random {
    rng: Rng,
    fields: Vec<(&'static str, FieldType)>,
    exact: bool,
}

impl Random {
    /// Draws on `fields` of the sample fields. The fewer there are, the more the rules get in each other's way.
    pub fn new(seed: u64, fields: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self { fields: rng.choose_multiple(FIELDS, fields), rng, exact: false }
    }

    /// Keeps to what the analysis decides exactly: no search in text, no `during`, no IP range and no `other`.
    pub fn exact(self) -> Self {
        Self { exact: true, ..self }
    }

    /// From one to `most` policies with different keys.
    pub fn policies(&mut self, most: usize) -> Vec<Arc<CompiledPolicy>> {
        let count = self.rng.usize(1..=most);
        self.rng.choose_multiple(KEYS, count).into_iter().map(|key| crate::policy(self.document(key))).collect()
    }

    pub fn document(&mut self, key: &str) -> Value {
        let fields: Vec<_> = self.fields.clone().into_iter().map(|(path, kind)| self.field(path, kind)).collect();
        let kinds = FieldType::ALL.into_iter().filter(|&kind| kind != FieldType::Items);
        let lists: Map<_, _> = kinds.map(|kind| (kind.name().into(), self.many(kind))).collect();
        let rules = (0..self.rng.usize(..6)).map(|number| {
            let id = format!("{}{number}", self.sometimes(Self::awkward).unwrap_or("r"));
            json!({"id": id, "name": self.sometimes(Self::awkward), "when": self.condition(3), "then": self.then()})
        });
        let rules: Vec<_> = rules.collect();
        crate::document(json!({
            "key": key,
            "name": self.sometimes(Self::awkward),
            "description": self.sometimes(Self::awkward),
            "priority": self.pick([0, 50, 50, 50, 100]),
            "valid_from": self.rarely(|random| random.value(FieldType::Datetime)),
            "valid_until": self.rarely(|random| random.value(FieldType::Datetime)),
            "fields": fields,
            "lists": lists,
            "scope": self.sometimes(|random| random.condition(2)).unwrap_or(json!({"all": []})),
            "rules": rules,
            "otherwise": self.rng.bool().then(|| self.then()),
        }))
    }

    /// It always has a readable `now`.
    pub fn request(&mut self) -> Request {
        let mut request = Request::from_iter([(NOW.into(), self.value(FieldType::Datetime))]);
        let spoiled = self.pick([0, 0, 1, 4]);
        for (path, kind) in self.fields.clone() {
            let (path, value) = match (self.rng.u8(..8) < spoiled).then(|| self.rng.u8(..6)) {
                None => (path, Some(self.readable(kind))),
                Some(0 | 1) => (path, None),
                Some(2) => (path, Some(Value::Null)),
                Some(3) => (path.rsplit_once('.').map_or(path, |(outer, _)| outer), Some(self.stray())),
                Some(_) => (path, Some(self.stray())),
            };
            request::set(&mut request, path, value);
        }
        request
    }

    /// A condition with at most `levels` groups around a test.
    pub fn condition(&mut self, levels: usize) -> Value {
        match self.rng.u8(..if levels == 0 { 1 } else { 6 }) {
            0 | 1 => self.test(),
            2 => json!({"not": self.condition(levels - 1)}),
            group => {
                let parts: Vec<_> = (0..self.pick([0, 1, 2, 2, 2, 3, 3])).map(|_| self.condition(levels - 1)).collect();
                json!({if group == 3 { "any" } else { "all" }: parts})
            }
        }
    }

    fn test(&mut self) -> Value {
        let fields: &Fields = &[&self.fields[..], &[(NOW, FieldType::Datetime)]].concat();
        let (path, kind) = self.pick(fields.to_vec());
        let inexact = [Op::Contains, Op::ContainsAny, Op::StartsWith, Op::EndsWith, Op::During, Op::InIpRange];
        let ops = Op::ALL.into_iter().filter(|op| op.applies_to(kind) && !(self.exact && inexact.contains(op)));
        let op = self.pick(ops.collect::<Vec<_>>());
        let needles = ["pay", "PAY", "ay l", "Σ", "i", "\n"];
        let lists = Vec::from_iter(fields.iter().filter(|(_, other)| *other == FieldType::List));
        let takes_list =
            !self.exact && op.takes_other_list() && matches!(kind.family(), FieldType::Text | FieldType::List);
        let (key, operand) = match op {
            Op::IsPresent | Op::IsMissing => return json!({"field": path, "op": op}),
            Op::Between => ("value", json!([self.constant(kind), self.constant(kind)])),
            Op::Contains | Op::StartsWith | Op::EndsWith => ("value", json!(self.pick(needles))),
            Op::ContainsAny => ("value", json!(self.some(needles))),
            Op::During => ("value", self.window()),
            Op::InIpRange => ("value", json!(self.some(IP_RANGES))),
            _ if takes_list && !lists.is_empty() && self.rng.u8(..4) == 0 => ("other", json!(self.pick(lists).0)),
            _ if op.takes_many() && self.rng.bool() => ("list", json!(kind.name())),
            _ if op.takes_many() => ("value", self.many(kind)),
            _ if !self.exact && self.rng.u8(..4) == 0 => {
                let alike = fields.iter().filter(|(_, other)| other.family() == kind.family());
                ("other", json!(self.pick(alike.collect::<Vec<_>>()).0))
            }
            _ => ("value", self.constant(kind)),
        };
        json!({"field": path, "op": op, key: operand})
    }

    fn field(&mut self, path: &str, kind: FieldType) -> Value {
        let mut field = json!({"path": path, "type": kind, "label": self.rarely(Self::awkward)});
        match kind.family() {
            FieldType::Text | FieldType::List => field["ignore_case"] = self.rng.bool().into(),
            FieldType::Number => {
                field["min"] = json!(self.sometimes(|random| random.pick([-1.0, 0.0, 0.1])));
                field["max"] = json!(self.sometimes(|random| random.pick([2.0, 25.0, 499.99])));
            }
            _ => {}
        }
        if kind == FieldType::Choice {
            field["values"] = samples::values(kind).into();
        }
        if let Some(value) = self.sometimes(|random| random.readable(kind)) {
            // It has to be within every pair of bounds.
            field["if_missing"] = if value.is_number() { json!(2) } else { value };
        }
        field
    }

    fn then(&mut self) -> Value {
        let output = |random: &mut Self| (random.awkward().to_owned(), random.stray());
        let outputs: Map<_, _> = (0..self.pick([0, 0, 0, 1, 4])).map(|_| output(self)).collect();
        json!({"outcome": self.pick(Outcome::ALL), "message": self.rarely(Self::awkward), "outputs": outputs})
    }

    fn window(&mut self) -> Value {
        let days: Vec<_> = Day::ALL.into_iter().filter(|_| self.rng.u8(..3) > 0).collect();
        let from = self.pick(["00:00", "03:00", "09:00", "22:30"]);
        let to = self.pick(["02:00", "09:00", "24:00"]);
        json!({"days": days, "from": from, "to": to, "zone": self.pick(ZONES)})
    }

    fn readable(&mut self, kind: FieldType) -> Value {
        match kind {
            FieldType::List => self.many(kind),
            FieldType::Text if !self.exact && self.rng.u8(..4) == 0 => self.pick(IP_ADDRESSES).into(),
            _ => self.value(kind),
        }
    }

    /// An integer field may be compared with a fraction.
    fn constant(&mut self, kind: FieldType) -> Value {
        let fraction = kind == FieldType::Integer && self.rng.u8(..4) == 0;
        self.value(if fraction { FieldType::Number } else { kind })
    }

    fn value(&mut self, kind: FieldType) -> Value {
        self.pick(samples::values(kind))
    }

    fn many(&mut self, kind: FieldType) -> Value {
        self.some(samples::values(kind)).into()
    }

    fn stray(&mut self) -> Value {
        self.pick(samples::strays())
    }

    fn awkward(&mut self) -> &'static str {
        self.pick(AWKWARD)
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> T {
        self.rng.choice(items).expect("there is something to pick")
    }

    fn some<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        items.into_iter().filter(|_| self.rng.u8(..5) < 2).collect()
    }

    fn sometimes<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.rng.u8(..3) == 0).then(|| make(self))
    }

    fn rarely<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.rng.u8(..8) == 0).then(|| make(self))
    }
}
