//! The JSON form of a term.

use messages::{Message, msg};
use serde::de::{DeserializeOwned, Error};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Function, Term};
use crate::meaning::problem::quoted;
use crate::meaning::{Rounding, limits};

/// The keys that say what kind of term an object is, besides the names of functions and of ways to round.
const KINDS: [&str; 12] = [
    "field",
    "constant",
    "unfinished",
    "if",
    "elapsed",
    "length",
    "over",
    "object",
    "optional",
    "copy",
    "when",
    "each",
];

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn read(value: Value) -> Result<Term, Message> {
    match value {
        Value::Object(entries) if entries.is_empty() => Ok(Term::Blank),
        Value::Object(entries) => Keys::of(entries)?.term(),
        Value::Null | Value::Array(_) => Err(msg!("term-not-a-term")),
        constant => Ok(Term::Constant(constant)),
    }
}

/// The keys of one term that have not been read yet.
struct Keys {
    kind: String,
    entries: Map<String, Value>,
}

impl Keys {
    fn of(entries: Map<String, Value>) -> Result<Self, Message> {
        let is_kind =
            |key: &&String| KINDS.contains(&key.as_str()) || Function::named(key).is_some() || rounding(key).is_some();
        match entries.keys().find(is_kind).cloned() {
            Some(kind) => Ok(Self { kind, entries }),
            None => Err(msg!("term-unknown", keys = Message::list(entries.keys().map(|key| quoted(key))))),
        }
    }

    fn term(mut self) -> Result<Term, Message> {
        let kind = &self.kind.clone();
        let term = match kind.as_str() {
            "field" => Term::Field(self.required(kind)?),
            "constant" => Term::Constant(self.take(kind)?),
            "unfinished" => Term::Unfinished(self.required(kind)?),
            "length" => Term::Length(self.required(kind)?),
            "optional" => Term::Optional(self.required(kind)?),
            "copy" => Term::Copy(self.required(kind)?),
            "if" => Term::If { when: self.required(kind)?, then: self.part("then")?, otherwise: self.part("else")? },
            "elapsed" => {
                Term::Elapsed { unit: self.required(kind)?, from: self.required("from")?, to: self.optional("to")? }
            }
            "over" => Term::Over {
                items: self.required(kind)?,
                take: self.required("take")?,
                of: self.optional_part("of")?,
                filter: self.optional("where")?,
            },
            "when" => Term::When {
                when: self.required(kind)?,
                give: self.part("give")?,
                otherwise: self.optional_part("otherwise")?,
            },
            "each" => Term::Each {
                items: self.required(kind)?,
                filter: self.optional("where")?,
                give: self.part("give")?,
                keep: self.optional("keep")?.unwrap_or_default(),
            },
            "object" => {
                let entries = self.required::<Map<String, Value>>(kind)?.into_iter();
                Term::Object(entries.map(|(key, entry)| Ok((key, read(entry)?))).collect::<Result<_, Message>>()?)
            }
            _ => self.call(kind)?,
        };
        match self.entries.keys().next() {
            Some(key) => Err(msg!("term-extra-key", term = kind, key = quoted(key))),
            None => Ok(term),
        }
    }

    /// A call of a function, or a rounding.
    fn call(&mut self, kind: &str) -> Result<Term, Message> {
        match (Function::named(kind), self.take(kind)?) {
            (Some(function), only) if function.signature().is_unary() => Ok(Term::Call(function, vec![read(only)?])),
            (Some(function), Value::Array(arguments)) => {
                Ok(Term::Call(function, arguments.into_iter().map(read).collect::<Result<_, _>>()?))
            }
            (Some(_), _) => Err(msg!("term-needs-array", term = kind)),
            (None, of) => {
                let decimals = self.optional("decimals").map_err(|_| bad_decimals())?.unwrap_or(0);
                Ok(Term::Round { mode: rounding(kind).unwrap_or(Rounding::Round), of: read(of)?.into(), decimals })
            }
        }
    }

    fn take(&mut self, key: &str) -> Result<Value, Message> {
        self.entries.remove(key).ok_or_else(|| msg!("term-missing-key", term = &self.kind, key = key))
    }

    fn required<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, Message> {
        T::deserialize(self.take(key)?).map_err(|error| msg!("problem-at", place = key, cause = error.to_string()))
    }

    fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Message> {
        if self.entries.contains_key(key) { self.required(key) } else { Ok(None) }
    }

    fn part(&mut self, key: &str) -> Result<Box<Term>, Message> {
        read(self.take(key)?).map(Box::new)
    }

    fn optional_part(&mut self, key: &str) -> Result<Option<Box<Term>>, Message> {
        self.entries.contains_key(key).then(|| self.part(key)).transpose()
    }
}

fn rounding(name: &str) -> Option<Rounding> {
    Rounding::ALL.into_iter().find(|mode| mode.name() == name)
}

pub(super) fn bad_decimals() -> Message {
    msg!("term-bad-decimals", limit = u32::from(limits::DECIMALS))
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Self::Constant(plain @ (Value::Bool(_) | Value::Number(_) | Value::String(_))) = self {
            return plain.serialize(serializer);
        }
        let mut map = serializer.serialize_map(None)?;
        // Those before the semicolon are always written, and those after it only if they are `Some`.
        macro_rules! entries {
            ($($key:expr => $value:expr),* $(; $($maybe_key:expr => $maybe:expr),*)?) => {{
                $(map.serialize_entry($key, $value)?;)*
                $($(if let Some(value) = $maybe {
                    map.serialize_entry($maybe_key, value)?;
                })*)?
            }};
        }
        match self {
            Self::Blank => {}
            Self::Unfinished(text) => entries!("unfinished" => text),
            Self::Constant(value) => entries!("constant" => value),
            Self::Field(path) => entries!("field" => path),
            Self::Call(function, arguments) if function.signature().is_unary() => {
                entries!(function.name() => arguments.first().unwrap_or(&Self::Blank));
            }
            Self::Call(function, arguments) => entries!(function.name() => arguments),
            Self::Round { mode, of, decimals } => {
                entries!(mode.name() => of; "decimals" => (*decimals != 0).then_some(decimals));
            }
            Self::If { when, then, otherwise } => entries!("if" => when, "then" => then, "else" => otherwise),
            Self::Elapsed { unit, from, to } => entries!("elapsed" => unit, "from" => from; "to" => to),
            Self::Length(path) => entries!("length" => path),
            Self::Over { items, take, of, filter } => {
                entries!("over" => items, "take" => take; "of" => of, "where" => filter);
            }
            Self::Object(parts) => entries!("object" => parts),
            Self::Optional(path) => entries!("optional" => path),
            Self::Copy(path) => entries!("copy" => path),
            Self::When { when, give, otherwise } => entries!("when" => when, "give" => give; "otherwise" => otherwise),
            Self::Each { items, filter, give, keep } => {
                entries!("each" => items, "give" => give; "where" => filter, "keep" => keep.then_some(keep));
            }
        }
        map.end()
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Term {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Term".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A constant, or an object such as {\"field\": PATH} or {\"add\": [TERM, TERM]}.",
            "type": ["number", "string", "boolean", "object"],
        })
    }
}
