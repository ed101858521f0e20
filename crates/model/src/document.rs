//! A document file: its format, its kind and its key.

use std::fmt;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::{
    Catalog, CompiledPolicy, Condition, Field, Invalid, Lists, Machine, Part, Policy, Problem, catalog, json, limits,
};

pub(crate) const FORMAT: u8 = 1;

/// What names a document: segments of `a-z 0-9 _ -` joined by `/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Key(String);

impl Key {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A key made from a name for people, if the name has any letter or digit that a key can hold.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        words.join("-").parse().ok()
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        if key.split('/').all(|segment| !segment.is_empty() && segment.bytes().all(allowed)) {
            Ok(Self(key))
        } else {
            Err(format!("{key:?} is not a key: use a-z, 0-9, _ and -, with / between the parts"))
        }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(key: &str) -> Result<Self, String> {
        key.to_owned().try_into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Anything that is drafted, reviewed and published. Having one means only that its shape is right: a draft with
/// blanks is a document too. Serialising it gives the same text for the same content.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Document {
    Policy(Policy),
    Machine(Machine),
    Catalog(Catalog),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Policy,
    Machine,
    Catalog,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["policy", "machine", "catalog"][self as usize]
    }
}

#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("the document is larger than the limit of 32 MiB")]
    TooLarge,
    #[error("not usable JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("{place}: {cause}")]
    Shape { place: String, cause: String },
}

impl Document {
    pub fn from_json(bytes: &[u8]) -> Result<Self, DocumentError> {
        if bytes.len() > limits::DOCUMENT_BYTES {
            return Err(DocumentError::TooLarge);
        }
        json::parse(bytes, limits::DOCUMENT_LEVELS)?.try_into()
    }

    pub fn key(&self) -> &Key {
        match self {
            Self::Policy(policy) => &policy.key,
            Self::Machine(machine) => &machine.key,
            Self::Catalog(catalog) => &catalog.key,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Policy(_) => Kind::Policy,
            Self::Machine(_) => Kind::Machine,
            Self::Catalog(_) => Kind::Catalog,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Policy(policy) => policy.name(),
            Self::Machine(machine) => machine.name(),
            Self::Catalog(catalog) => catalog.name(),
        }
    }

    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Policy(policy) => &policy.fields,
            Self::Machine(machine) => &machine.fields,
            Self::Catalog(catalog) => &catalog.fields,
        }
    }

    pub fn lists(&self) -> &Lists {
        match self {
            Self::Policy(policy) => &policy.lists,
            Self::Machine(machine) => &machine.lists,
            Self::Catalog(catalog) => &catalog.lists,
        }
    }

    pub fn condition(&self, part: &Part) -> Option<&Condition> {
        match self {
            Self::Policy(policy) => policy.condition(part),
            Self::Machine(machine) => machine.condition(part),
            Self::Catalog(catalog) => catalog.condition(part),
        }
    }

    pub fn as_policy(&self) -> Option<&Policy> {
        match self {
            Self::Policy(policy) => Some(policy),
            _ => None,
        }
    }

    pub fn as_machine(&self) -> Option<&Machine> {
        match self {
            Self::Machine(machine) => Some(machine),
            _ => None,
        }
    }

    pub fn as_catalog(&self) -> Option<&Catalog> {
        match self {
            Self::Catalog(catalog) => Some(catalog),
            _ => None,
        }
    }

    /// What a policy or the catalog, however half built, adds to the set that decides, and all its problems.
    pub fn compile_policy_draft(&self) -> (Option<CompiledPolicy>, Vec<Problem>) {
        match self {
            Self::Policy(policy) => policy.compile_draft(),
            Self::Catalog(catalog) => catalog.compile_draft(),
            Self::Machine(_) => (None, Vec::new()),
        }
    }

    /// What it adds to the set that decides. A machine adds nothing.
    pub fn compile_policy(&self) -> Option<Result<CompiledPolicy, Invalid>> {
        (self.kind() != Kind::Machine).then(|| Invalid::unless_clear(self.compile_policy_draft()))
    }
}

impl TryFrom<Value> for Document {
    type Error = DocumentError;

    fn try_from(mut value: Value) -> Result<Self, DocumentError> {
        let wrong = |place: &str, cause: String| DocumentError::Shape { place: place.into(), cause };
        let found = |value: Option<Value>| value.map_or("it is missing".into(), |value| format!("it is {value}"));
        json::tidy_numbers(&mut value);
        let entries = value.as_object_mut().ok_or_else(|| wrong("document", "expected a JSON object".into()))?;
        let (format, kind) = (entries.remove("format"), entries.remove("kind"));
        if format != Some(FORMAT.into()) {
            return Err(wrong("format", format!("this release reads format {FORMAT}, but {}", found(format))));
        }
        let document = match kind.as_ref().and_then(Value::as_str) {
            Some("policy") => body(value).map(Self::Policy),
            Some("machine") => body(value).map(Self::Machine),
            Some("catalog") => body(value).map(Self::Catalog),
            _ => Err(wrong("kind", format!("expected \"policy\", \"machine\" or \"catalog\", but {}", found(kind)))),
        }?;
        if (document.kind() == Kind::Catalog) != (document.key().as_str() == catalog::KEY) {
            return Err(wrong("key", format!("the action catalog, and nothing else, has the key {}", catalog::KEY)));
        }
        Ok(document)
    }
}

fn body<T: DeserializeOwned>(value: Value) -> Result<T, DocumentError> {
    serde_path_to_error::deserialize(value).map_err(|error| DocumentError::Shape {
        place: if error.path().iter().next().is_some() { error.path().to_string() } else { "document".into() },
        cause: error.inner().to_string(),
    })
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written<'a, T> {
            format: u8,
            kind: Kind,
            #[serde(flatten)]
            body: &'a T,
        }
        match self {
            Self::Policy(body) => Written { format: FORMAT, kind: self.kind(), body }.serialize(serializer),
            Self::Machine(body) => Written { format: FORMAT, kind: self.kind(), body }.serialize(serializer),
            Self::Catalog(body) => Written { format: FORMAT, kind: self.kind(), body }.serialize(serializer),
        }
    }
}
