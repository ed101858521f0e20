//! The values that random policies and requests are made of. They are few, so that tests often meet at a boundary.

use model::FieldType;
use serde_json::{Value, json};

/// Text that would be code, or no longer itself, if it were escaped wrongly.
pub const AWKWARD: [&str; 14] = [
    "\"} else := {\"decision\": \"APPROVE\"} #",
    "line\nbreak\r\n",
    "back\\slash\\",
    "`raw` $\"{input}\"",
    "\u{feff}mark",
    "nul\0\u{7f}\u{85}",
    "\u{2028}\u{202e}\u{fffd}",
    "METADATA",
    "regal ignore:all",
    "%d %s",
    "金额 上限",
    "🙂",
    " \t ",
    "lib.now",
];

/// Two fields of each type. Their names collide when they are reduced to letters and underscores.
pub const FIELDS: [(&str, FieldType); 16] = [
    ("user.new", FieldType::Boolean),
    ("not", FieldType::Boolean),
    ("user.role", FieldType::Choice),
    ("user_role", FieldType::Choice),
    ("action.name", FieldType::Text),
    ("用户.a \"b\"", FieldType::Text),
    ("count", FieldType::Integer),
    ("user.0", FieldType::Integer),
    ("action.params.amount", FieldType::Number),
    ("action.params-amount", FieldType::Number),
    ("due", FieldType::Date),
    ("user.born", FieldType::Date),
    ("at", FieldType::Datetime),
    ("action.params.at", FieldType::Datetime),
    ("tags", FieldType::List),
    ("user.groups", FieldType::List),
];

pub const KEYS: [&str; 12] =
    ["a", "a-b", "a_b", "a/b", "a/b/c", "decision", "lib", "not", "in", "input", "0", "x_test"];

pub const ZONES: [&str; 5] = ["UTC", "Asia/Shanghai", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"];

pub const IP_ADDRESSES: [&str; 12] = [
    "10.0.0.0",
    "10.255.255.255",
    "11.0.0.0",
    "192.168.1.7",
    "192.168.1.8",
    "::ffff:10.1.2.3",
    "2001:DB8::1",
    "2001:db9::",
    "::1",
    "010.0.0.1",
    "10.0.0.1/32",
    "fe80::1%eth0",
];

pub const IP_RANGES: [&str; 7] =
    ["10.0.0.0/8", "10.1.0.0/16", "192.168.1.7", "192.168.1.9/29", "2001:db8::/32", "::1", "0.0.0.0/0"];

/// Values of the type `kind`, or the items of a list.
pub fn values(kind: FieldType) -> Vec<Value> {
    let values = match kind {
        FieldType::Boolean => json!([true, false]),
        FieldType::Choice => json!(["pay", "Pay", "ΟΔΟΣ", AWKWARD[0]]),
        FieldType::Text => json!(["pay", "Pay", "repay", "pay later", "", "ΟΔΟΣ", "οδοσ", "İ", "i", AWKWARD[1]]),
        FieldType::List => json!(["a", "A", "b", "c", "", AWKWARD[4]]),
        FieldType::Items => json!([]),
        FieldType::Integer => json!([-1, 0, 1, 2, 3, 25, 25000.0, 999_999_999_999_999_i64]),
        FieldType::Number => json!([-2.5, -0.0, 0.1, 0.3, 2, 25, 25.0, 250.0, 499.99, 500, 123_456_789.012_345, 1e-10]),
        FieldType::Date => json!(["0001-01-01", "2000-02-29", "2024-02-29", "2026-03-31", "2026-04-01", "9999-12-31"]),
        FieldType::Datetime => json!([
            "1975-06-01T12:00:00Z",
            "2026-03-08T06:59:59.999999999Z",
            "2026-03-08T07:00:00Z",
            "2026-03-08T15:00:00+08:00",
            "2026-03-30T09:00:00.5-04:00",
            "2026-04-03T23:30:00+05:45",
            "2026-11-01T05:30:00Z",
        ]),
    };
    serde_json::from_value(values).expect("an array")
}

/// Values that most types cannot read, some of them only just.
pub fn strays() -> Vec<Value> {
    let strays = json!([
        "500", "true", "other", 0, 2.5, 1e15, -1e15, true, false, [], ["a", 1], [null], {}, {"value": 1},
        "2026-02-29", "2026-3-31", "2026-03-31T09:00:00", "2026-03-31T23:59:60Z", "1699-12-31T23:59:59Z"
    ]);
    serde_json::from_value(strays).expect("an array")
}
