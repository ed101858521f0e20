//! JSON that has one meaning: no repeated key, and a bounded depth and length.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::{limits, sentence};

/// Parses UTF-8 JSON in which objects and arrays nest at most `levels` deep. The error names line and column.
pub fn parse(bytes: &[u8], levels: usize) -> Result<Value, serde_json::Error> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let value = Strict { depth: 0, levels }.deserialize(&mut reader)?;
    reader.end()?;
    Ok(value)
}

/// How deep objects and arrays nest in `value`.
pub fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A number as JSON, without a fraction when it is whole, so that equal numbers are equal values.
pub fn number(number: f64) -> Value {
    const EXACT: f64 = (1u64 << 53) as f64;
    if number.fract() == 0.0 && number.abs() < EXACT { Value::from(number as i64) } else { Value::from(number) }
}

/// Rewrites every `5.0` in `value` as `5`.
pub fn tidy_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy_numbers),
        Value::Object(entries) => entries.values_mut().for_each(tidy_numbers),
        Value::Number(found) if found.is_f64() => *value = found.as_f64().map_or(Value::Null, number),
        _ => {}
    }
}

#[derive(Clone, Copy)]
struct Strict {
    depth: usize,
    levels: usize,
}

impl Strict {
    fn deeper<E: Error>(self) -> Result<Self, E> {
        if self.depth == self.levels {
            return Err(E::custom(format_args!("nested deeper than the limit of {} levels", self.levels)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($name:ident: $type:ty),*) => {
        $(fn $name<E>(self, value: $type) -> Result<Value, E> { Ok(value.into()) })*
    };
}

impl<'de> Visitor<'de> for Strict {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let (inner, mut items) = (self.deeper()?, Vec::new());
        while let Some(item) = access.next_element_seed(inner)? {
            if items.len() == limits::LIST_ENTRIES {
                let most = sentence::count(limits::LIST_ENTRIES);
                return Err(A::Error::custom(format_args!("a list has more entries than the limit of {most}")));
            }
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let (inner, mut entries) = (self.deeper()?, Map::new());
        while let Some(key) = access.next_key::<String>()? {
            if entries.contains_key(&key) {
                return Err(A::Error::custom(format_args!("the key {key:?} is repeated")));
            }
            entries.insert(key, access.next_value_seed(inner)?);
        }
        Ok(Value::Object(entries))
    }
}
