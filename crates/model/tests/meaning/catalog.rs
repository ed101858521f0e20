use canvas_model::catalog::Property;
use canvas_model::{Document, Edit, Field, FieldType};
use serde_json::{Value, json};

fn fault(document: Value) -> String {
    let document = Document::try_from(document).map_err(|error| error.to_string());
    document.and_then(|found| found.compile_policy().unwrap().map_err(|error| error.to_string())).unwrap_err()
}

fn catalog(actions: Value) -> Value {
    json!({"format": 1, "kind": "catalog", "key": "action-catalog", "actions": actions})
}

fn limited(limit: Value) -> Value {
    let fields = json!([{"path": "id", "type": "text"}, {"path": "tags", "type": "list"}]);
    json!({"format": 1, "kind": "policy", "key": "p", "fields": fields, "limits": [limit]})
}

#[test]
fn each_mistake_is_named_with_its_place() {
    let schema = |schema: Value| catalog(json!([{"id": "pay", "risk_level": "low", "parameters": schema}]));
    let property = |property: Value| schema(json!({"type": "object", "properties": {"a": property}}));
    let cases = [
        (property(json!({"type": "string", "pattern": "x"})), "properties.a.pattern: unknown field `pattern`"),
        (property(json!({"type": "object"})), "properties.a.type: unknown variant `object`"),
        (property(json!({"type": "string", "format": "email"})), "unknown variant `email`"),
        (property(json!({"type": "string", "minimum": 1})), r#"action "pay": parameter "a": only numbers"#),
        (property(json!({"type": "integer", "enum": ["1"]})), "only plain strings have an `enum`"),
        (property(json!({"type": "array", "items": {"type": "number"}})), "`items`, of type string"),
        (schema(json!({"type": "object", "oneOf": []})), "unknown field `oneOf`"),
        (schema(json!({"type": "object", "required": ["a"]})), r#""a" is required, but is not a parameter"#),
        (schema(json!({"type": "object", "properties": {"a.b": {"type": "string"}}})), "has no dot"),
        (catalog(json!([{"id": "a", "risk_level": "low"}, {"id": "a", "risk_level": "low"}])), "its id is repeated"),
        (json!({"format": 1, "kind": "catalog", "key": "other"}), "has the key action-catalog"),
        (json!({"format": 1, "kind": "policy", "key": "action-catalog"}), "has the key action-catalog"),
        (limited(json!({"approvals": 0, "seconds": 1})), "limits: a limit allows at least 1"),
        (limited(json!({"approvals": 1, "seconds": 0})), "from 1 second to 366 days"),
        (limited(json!({"approvals": 1, "seconds": 1, "per": "user"})), r#"no valid field "user""#),
        (limited(json!({"approvals": 1, "seconds": 1, "per": "tags"})), r#"cannot count by "tags""#),
    ];
    for (document, words) in cases {
        let fault = fault(document);
        assert!(fault.contains(words), "{fault}");
    }
}

#[test]
fn a_parameter_gives_back_the_field_that_it_was_made_from() {
    for kind in FieldType::ALL {
        let field = Field { label: Some("Label".into()), ..Field::new("action.params.a", kind) };
        assert_eq!(Property::new(field.clone(), None).field("a"), field);
    }
}

#[test]
fn a_field_stays_for_as_long_as_a_limit_counts_by_it() {
    let mut policy = Document::try_from(limited(json!({"approvals": 1, "seconds": 1, "per": "id"}))).unwrap();
    policy.apply(Edit::RemoveField("id".into()));
    assert!(Field::find(policy.fields(), "id").is_some());
    policy.apply(Edit::SetLimits(Vec::new()));
    assert!(Field::find(policy.fields(), "id").is_none());
}
