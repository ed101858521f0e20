//! The JSON Schema of a graph's input or output. The engine fails on a value that does not fit it.

use messages::msg;
use model::{Condition, Field, FieldType, Op, Term};

use super::builder::{Builder, Built, Facts, Need};
use super::numbers::number;
use super::value::{Json, NULL, Value, child_path, is_under};
use crate::error::at;
use crate::import::kinds::of_constant;
use crate::import::logic::{and, missing, not, present};

/// Keywords that ask nothing of a value.
const REMARKS: [&str; 10] = [
    "$schema",
    "$id",
    "$comment",
    "title",
    "description",
    "default",
    "examples",
    "readOnly",
    "writeOnly",
    "deprecated",
];
const UNDERSTOOD: [&str; 8] = ["type", "properties", "required", "items", "enum", "const", "minimum", "maximum"];
/// With the comparison that each makes, and whether it is of the length.
const BOUNDS: [(&str, Op, bool); 6] = [
    ("exclusiveMinimum", Op::MoreThan, false),
    ("exclusiveMaximum", Op::LessThan, false),
    ("minLength", Op::AtLeast, true),
    ("maxLength", Op::AtMost, true),
    ("minItems", Op::AtLeast, true),
    ("maxItems", Op::AtMost, true),
];

impl Builder {
    pub fn validate(&mut self, value: &Value, schema: &Json) -> Built<()> {
        let start = self.risks.len();
        self.fit(value, schema, "", false)?;
        self.risks.truncate(start);
        Ok(())
    }

    fn fit(&mut self, value: &Value, schema: &Json, path: &str, is_required: bool) -> Built<()> {
        let fault = |cause| at(msg!("place-schema", path = path), cause);
        let kind = own_type(schema).map_err(fault)?;
        self.spend(1)?;
        if kind == "object" {
            return self.fit_object(value, schema, path, is_required);
        }
        if kind.is_empty() && !is_required {
            return Ok(());
        }
        if *value != NULL {
            self.fit_value(value, schema, kind, path).map_err(fault)?;
        }
        match value {
            _ if !is_required => {}
            Value::Request(path) => self.required.push(self.need(path)),
            _ => {
                let is_there = self.presence(value)?;
                self.fault(not(is_there), msg!("model-rule-not-allowed", label = self.label_of(path)));
            }
        }
        Ok(())
    }

    fn fit_object(&mut self, value: &Value, schema: &Json, path: &str, is_required: bool) -> Built<()> {
        let required: Vec<_> = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str).collect();
        let listed = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
        let mut keys: Vec<_> = listed.map(String::as_str).collect();
        keys.extend(required.iter().filter(|key| schema["properties"].get(key).is_none()));
        for key in keys {
            let inner = self.member(value, key)?;
            self.fit(&inner, &schema["properties"][key], &child_path(path, key), required.contains(&key))?;
        }
        // No field holds an object, so one that is required has to have one of its values.
        if let (Value::Request(path), true) = (value, is_required && required.is_empty()) {
            let inside: Vec<_> = self.inputs.inside(path).filter(|it| self.inputs.field(it).is_some()).collect();
            let is_item = |inner: &&&str| inside.iter().any(|outer| is_under(inner, outer));
            let inside: Vec<_> = inside.iter().filter(|inner| !is_item(inner)).collect();
            let (first, rest) =
                inside.split_first().ok_or_else(|| at(msg!("place-schema", path = path), msg!("model-open-object")))?;
            let need = self.need(first);
            let when = and(rest.iter().map(|path| missing(path)).chain([need.when]));
            self.required.push(Need { when, path: need.path });
        }
        Ok(())
    }

    fn fit_value(&mut self, value: &Value, schema: &Json, kind: &str, path: &str) -> Built<()> {
        let unsupported = |keyword: &str| msg!("jdm-schema", keyword = keyword);
        let item_kind = own_type(&schema["items"])?;
        let kind = match (kind, schema["format"].as_str(), item_kind) {
            ("string", Some("date"), _) => FieldType::Date,
            ("string", Some(_), _) => FieldType::Datetime,
            ("string", ..) => FieldType::Text,
            ("number", ..) => FieldType::Number,
            ("integer", ..) => FieldType::Integer,
            ("boolean", ..) => FieldType::Boolean,
            ("array", _, "string") => FieldType::List,
            ("array", _, "object") => FieldType::Items,
            ("array", _, "") => self.common_kind(&[value], FieldType::List),
            ("array", ..) => return Err(msg!("model-list-of-numbers")),
            ("", ..) => self.common_kind(&[value], FieldType::Text),
            _ => return Err(unsupported("type")),
        };
        let listed = listed(schema);
        let texts = listed.as_ref().and_then(|all| all.iter().map(|it| it.as_str().map(String::from)).collect());
        let values: Option<Vec<_>> = texts.filter(|_| kind == FieldType::Text);
        let [min, max] = ["minimum", "maximum"]
            .map(|key| schema[key].as_number().cloned().filter(|_| kind.family() == FieldType::Number));
        let field =
            Field { min, max, values: values.clone(), ..Field::new(path, values.map_or(kind, |_| FieldType::Choice)) };
        let is_there = match value {
            Value::Request(path) if self.inputs.accepts(&Field { path: path.clone(), ..field.clone() }) => {
                self.readable.push(self.need(path));
                present(path)
            }
            _ => self.fit_calculated(value, field)?,
        };

        let mut tests = Vec::new();
        tests.extend(listed.map(|listed| self.among(value, &listed)).transpose()?);
        for (key, op, is_of_length) in BOUNDS.into_iter().filter(|(key, ..)| schema[key].is_number()) {
            let measured = if is_of_length { number(Term::Length(self.field(value, kind)?)) } else { value.clone() };
            tests.push(
                self.compare(op, &measured, &Value::Constant(schema[key].clone())).map_err(|_| unsupported(key))?,
            );
        }
        if let Some(listed) = self::listed(&schema["items"]).filter(|_| kind == FieldType::List) {
            tests.push(Condition::test(self.field(value, kind)?, Op::Only, listed));
        }
        if let Some((key, ..)) =
            BOUNDS.iter().find(|(key, ..)| kind == FieldType::List && schema["items"].get(key).is_some())
        {
            return Err(unsupported(key));
        }
        self.fault(
            and([is_there.clone(), not(and(tests))]),
            msg!("model-rule-not-allowed", label = self.label_of(path)),
        );
        if kind == FieldType::Items {
            let mut each = |builder: &mut Self, item: &Value| {
                builder.fit(item, &schema["items"], path, false).map(|()| (Condition::ALWAYS, NULL))
            };
            self.guarded(is_there, |builder| builder.transformed(value, &mut each))?;
        }
        Ok(())
    }

    /// Has a value rejected unless it fits `field`, and gives the condition that it is there.
    fn fit_calculated(&mut self, value: &Value, field: Field) -> Built<Condition> {
        let is_there = self.presence(value)?;
        if field.kind != FieldType::Items {
            let kind = field.kind.family();
            let term = Term::Field(self.field(value, kind)?);
            if field != Field::new(&field.path, kind) {
                let checked = self.add_value(None, Field { formula: Some(term), ..field }, Facts::default())?;
                let need = self.need(&checked);
                self.readable.push(Need { when: and([need.when, is_there.clone()]), path: checked });
            }
        }
        Ok(is_there)
    }
}

fn listed(schema: &Json) -> Option<Vec<Json>> {
    schema["enum"].as_array().cloned().or_else(|| schema.get("const").map(|only| vec![only.clone()]))
}

/// The type that `schema` asks for besides null, or "". It must ask for nothing that a policy cannot check.
fn own_type(schema: &Json) -> Built<&str> {
    let unsupported = |keyword: &str| Err(msg!("jdm-schema", keyword = keyword));
    for (key, value) in schema.as_object().into_iter().flatten() {
        let is_known = match key.as_str() {
            "format" => value == "date" || value == "date-time",
            "additionalProperties" => value == true,
            "items" => value.is_object(),
            key => REMARKS.contains(&key) || UNDERSTOOD.contains(&key) || BOUNDS.iter().any(|bound| bound.0 == key),
        };
        if !is_known {
            return unsupported(key);
        }
    }
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let types: Vec<_> = types.iter().filter_map(Json::as_str).filter(|kind| *kind != "null").collect();
    let implied = listed(schema).and_then(|listed| listed.iter().find_map(of_constant));
    Ok(match (&types[..], implied) {
        ([only], _) => only,
        ([_, _, ..], _) => return unsupported("type"),
        (_, Some(FieldType::Text)) => "string",
        (_, Some(kind)) => kind.name(),
        _ if schema.get("properties").or(schema.get("required")).is_some() => "object",
        _ if schema == false || schema.as_object().into_iter().flatten().any(|(key, _)| !REMARKS.contains(&&**key)) => {
            return unsupported("type");
        }
        _ => "",
    })
}
