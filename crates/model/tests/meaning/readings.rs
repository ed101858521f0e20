use canvas_model::{CompiledField, Reading, Scalar, request};
use serde_json::{Value, json};

fn read(mut field: Value, request: Value) -> Reading {
    field["path"] = "a.b".into();
    let field = CompiledField::new(&serde_json::from_value(field).unwrap()).unwrap();
    field.read(request.as_object().unwrap())
}

#[test]
fn a_value_is_missing_when_it_or_an_object_on_the_way_is_absent_or_null() {
    for request in [json!({}), json!({"a": null}), json!({"a": {}}), json!({"a": {"b": null}}), json!({"a.b": "x"})] {
        assert_eq!(read(json!({"type": "text"}), request.clone()), Reading::Missing);
        let replaced = read(json!({"type": "text", "if_missing": "X", "ignore_case": true}), request);
        assert_eq!(replaced, Reading::One(Scalar::Text("x".into())));
    }
}

#[test]
fn a_default_does_not_replace_an_unreadable_value() {
    for outer in [json!("x"), json!(false), json!([]), json!([{"b": "x"}]), json!({"b": 5})] {
        assert_eq!(read(json!({"type": "text", "if_missing": "x"}), json!({"a": outer})), Reading::Unreadable);
    }
}

#[test]
fn nothing_is_converted() {
    let cases = [
        (json!({"type": "boolean"}), json!([true, false]), json!(["true", 0])),
        (json!({"type": "choice", "values": ["a"]}), json!(["a"]), json!(["A", "", ["a"]])),
        (json!({"type": "text"}), json!(["", "5"]), json!([5, {}])),
        (json!({"type": "integer", "min": 0, "max": 5}), json!([0, 5.0]), json!([-1, 6, 2.5, "5"])),
        (json!({"type": "number"}), json!([-999_999_999_999_999_i64, 0.1]), json!([1e15, -1e15, "500"])),
        (json!({"type": "date"}), json!(["2024-02-29"]), json!(["2026-02-29", "2026-03-31T00:00:00Z", 20_260_331])),
        (json!({"type": "datetime"}), json!(["2026-03-31T09:00:00+08:00"]), json!(["2026-03-31", 1_800_000_000])),
        (json!({"type": "list"}), json!([[], ["a", "a"]]), json!(["a", ["a", null], [["a"]]])),
    ];
    for (field, readable, unreadable) in cases {
        for (values, expected) in [(readable, false), (unreadable, true)] {
            for value in values.as_array().unwrap() {
                let reading = read(field.clone(), json!({"a": {"b": value}}));
                assert_eq!(reading == Reading::Unreadable, expected, "{value} for {field}");
            }
        }
    }
}

#[test]
fn a_request_is_taken_up_to_its_limits() {
    let refusal = |text: String| request::parse(text.as_bytes()).err().map(|error| error.to_string());
    let nested = |levels| format!("{}1{}", "{\"a\":".repeat(levels), "}".repeat(levels));
    let steps = |count| json!({"plan_steps": vec![json!({}); count]}).to_string();
    assert_eq!((refusal(nested(30)), refusal(steps(100))), (None, None));
    assert!(refusal(nested(31)).unwrap().contains("the limit of 30 levels"));
    assert!(refusal(steps(101)).unwrap().contains("the limit of 100"));
}
