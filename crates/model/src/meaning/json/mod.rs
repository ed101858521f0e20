//! JSON that has one meaning: no repeated key, and a bounded depth and size.
//!
//! A number keeps the digits that were written, so `10.0` and `10.00` are different [`Value`]s. Compare with [`equal`].

mod number;
mod size;

use std::fmt;

use messages::{count, msg};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Number, Value};

pub use self::number::{Decimal, float, number, tidy_numbers, whole};
pub use self::size::Size;
use crate::meaning::limits;
use crate::meaning::problem::quoted;

/// serde_json hands over a number's digits as an object with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";
/// An object with such a key would turn into something else when it is read back from the store.
const RESERVED_KEYS: &str = "$serde_json::private::";

/// Parses UTF-8 JSON in which objects and arrays nest at most `levels` deep. The error names line and column.
pub fn parse(bytes: &[u8], levels: usize) -> Result<Value, serde_json::Error> {
    // No shorter text can hold too many.
    if bytes.len() > 2 * limits::JSON_OBJECTS {
        Size::of(bytes).check().map_err(serde_json::Error::custom)?;
    }
    // One check of the whole text is quicker than one of each string. Only the latter finds the place of a bad byte.
    match str::from_utf8(bytes) {
        Ok(text) => read(serde_json::de::StrRead::new(text), levels),
        Err(_) => read(serde_json::de::SliceRead::new(bytes), levels),
    }
}

fn read<'de>(source: impl serde_json::de::Read<'de>, levels: usize) -> Result<Value, serde_json::Error> {
    let mut reader = serde_json::Deserializer::new(source);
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

/// Whether two values are the same, however their numbers are written.
pub fn equal(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => Decimal::from(one) == Decimal::from(other),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| equal(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len() && one.iter().all(|(key, one)| other.get(key).is_some_and(|it| equal(one, it)))
        }
        _ => one == other,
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
            return Err(E::custom(msg!("json-too-deep", limit = self.levels)));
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

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            if items.len() == limits::LIST_ENTRIES {
                return Err(A::Error::custom(msg!("json-long-list", limit = count(limits::LIST_ENTRIES))));
            }
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut next = access.next_key::<String>()?;
        if next.as_deref() == Some(NUMBER_KEY) {
            return access.next_value_seed(Digits).map(Value::Number);
        }
        let inner = self.deeper()?;
        let mut entries = Map::new();
        while let Some(key) = next {
            if key.starts_with(RESERVED_KEYS) {
                return Err(reserved(&key));
            }
            match entries.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(access.next_value_seed(inner)?),
                Entry::Occupied(entry) => {
                    return Err(A::Error::custom(msg!("json-repeated-key", key = quoted(entry.key()))));
                }
            }
            next = access.next_key()?;
        }
        Ok(Value::Object(entries))
    }
}

fn reserved<E: Error>(key: &str) -> E {
    E::custom(msg!("json-reserved-key", key = quoted(key)))
}

/// What stands under [`NUMBER_KEY`]. Only a real number's digits arrive as an owned string.
struct Digits;

impl<'de> DeserializeSeed<'de> for Digits {
    type Value = Number;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Number, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for Digits {
    type Value = Number;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "nothing, since the key {NUMBER_KEY:?} is reserved")
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<Number, E> {
        Err(reserved(NUMBER_KEY))
    }

    fn visit_string<E: Error>(self, digits: String) -> Result<Number, E> {
        let number = digits.parse::<Number>().ok().filter(|number| number.as_f64().is_some());
        number.ok_or_else(|| E::custom(msg!("json-number-range")))
    }
}
