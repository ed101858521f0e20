//! The fields that the random calculations read from a request, and the values that requests give them.

use model::{NOW, Request};
use serde_json::{Value, json};

use crate::samples::IP_ADDRESSES;

pub struct Input {
    pub field: Value,
    pub readable: Vec<Value>,
    pub faulty: Vec<Value>,
}

impl Input {
    fn new(field: Value, readable: Value, faulty: Value) -> Self {
        let entries = |array| serde_json::from_value(array).expect("an array");
        Self { field, readable: entries(readable), faulty: entries(faulty) }
    }

    pub fn path(&self) -> &str {
        self.field["path"].as_str().expect("a field has a path")
    }
}

pub fn at_fixed_time() -> Request {
    Request::from_iter([(NOW.into(), json!("2026-03-01T00:00:00Z"))])
}

/// `readable` has every value that each can read.
pub fn small() -> Vec<Input> {
    vec![
        Input::new(json!({"path": "a", "type": "integer", "min": 0, "max": 4}), json!([0, 1, 2, 3, 4]), json!(["1"])),
        Input::new(
            json!({"path": "b", "type": "integer", "min": -2, "max": 2}),
            json!([-2, -1, 0, 1, 2]),
            json!([0.5]),
        ),
        Input::new(
            json!({"path": "tier", "type": "choice", "values": ["x", "y", "z"]}),
            json!(["x", "y", "z"]),
            json!([1]),
        ),
        Input::new(json!({"path": "new", "type": "boolean"}), json!([true, false]), json!(["true"])),
    ]
}

pub fn varied() -> Vec<Input> {
    let numbers = json!([0, 0.1, 0.2, 0.3, -2.5, 1, 3, 19.99, 1.005, 1200, 1_000_000.01, 123_456_789.012_345]);
    let part = json!({"path": "weight", "type": "number"});
    let line = json!([
        {"path": "price", "type": "number"},
        {"path": "count", "type": "integer", "if_missing": 1},
        {"path": "about.kind", "type": "text", "ignore_case": true},
        {"path": "parts", "type": "items", "fields": [part], "if_missing": []},
    ]);
    let book = json!({"price": 19.99, "count": 3, "about": {"kind": "x"}});
    let gift = json!({"price": 0.03, "about": {"kind": "X"}, "parts": [{"weight": 0.5}, {"weight": 2}]});
    let free = json!({"price": 0, "count": 2, "about": {"kind": "y"}, "parts": [{"weight": -1}], "note": null});
    let mut inputs = small();
    inputs.extend([
        Input::new(json!({"path": "action.params.amount", "type": "number"}), numbers.clone(), json!(["5", 1e15])),
        Input::new(json!({"path": "rate", "type": "number", "if_missing": 0.05}), numbers, json!([[1], null])),
        Input::new(
            json!({"path": "user.name", "type": "text", "ignore_case": true}),
            json!(["x", "X", "", "x.y.z", "-1.50", "名字🙂", "2024-02-29"]),
            json!([5]),
        ),
        Input::new(json!({"path": "user.ip", "type": "text"}), json!(IP_ADDRESSES), json!([[]])),
        Input::new(json!({"path": "tags", "type": "list"}), json!([[], ["x"], ["z", "X", "z"]]), json!(["x", [1]])),
        Input::new(
            json!({"path": "born", "type": "date"}),
            json!(["2008-02-29", "2026-01-31", "2026-03-01", "1970-01-01", "2027-03-02"]),
            json!(["2026-02-29"]),
        ),
        Input::new(
            json!({"path": "at", "type": "datetime"}),
            json!([
                "2026-02-27T08:00:00+08:00",
                "2026-03-01T01:00:00.5Z",
                "2025-03-01T00:00:01Z",
                "1999-12-31T23:59:59-05:00"
            ]),
            json!(["2026-03-01"]),
        ),
        Input::new(
            json!({"path": "order.lines", "type": "items", "fields": line}),
            json!([[], [book], [book, gift], [gift, free, book, book]]),
            json!([[book, {}], [{"price": "1", "about": 5, "parts": [{}]}, gift], ["book"], [null], book]),
        ),
    ]);
    inputs
}
