//! A document file: its format and its kind.

use messages::{Message, msg};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Catalog, Condition, Definitions, Field, Key, Lists, Machine, Part, Policy, Table, catalog, json, limits};

pub(crate) const FORMAT: u8 = 1;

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
    /// The name in documents.
    pub fn name(self) -> &'static str {
        match self {
            Self::Policy => "policy",
            Self::Machine => "machine",
            Self::Catalog => "catalog",
        }
    }

    /// The name for people.
    pub fn label(self) -> Message {
        match self {
            Self::Policy => msg!("kind-policy"),
            Self::Machine => msg!("kind-machine"),
            Self::Catalog => msg!("kind-catalog"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum DocumentError {
    TooLarge,
    Json(#[from] serde_json::Error),
    Shape { place: String, cause: Message },
}

impl DocumentError {
    pub fn message(&self) -> Message {
        match self {
            Self::TooLarge => msg!("document-too-large"),
            Self::Json(error) => msg!("document-not-json", cause = error.to_string()),
            Self::Shape { place, cause } => msg!("problem-at", place = place, cause = cause),
        }
    }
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

    /// Only a policy has any.
    pub fn tables(&self) -> &[Table] {
        self.as_policy().map_or(&[], |policy| &policy.tables)
    }

    pub fn definitions(&self) -> Definitions<'_> {
        Definitions { fields: self.fields(), tables: self.tables() }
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
}

impl TryFrom<Value> for Document {
    type Error = DocumentError;

    fn try_from(mut value: Value) -> Result<Self, DocumentError> {
        let wrong = |place: &str, cause: Message| DocumentError::Shape { place: place.into(), cause };

        json::tidy_numbers(&mut value);
        let entries = value.as_object_mut().ok_or_else(|| wrong("document", msg!("document-not-object")))?;
        let format = entries.remove("format");
        let kind = entries.remove("kind");
        if format != Some(FORMAT.into()) {
            let cause = match format {
                Some(found) => msg!("document-wrong-format", format = FORMAT, found = found.to_string()),
                None => msg!("document-no-format", format = FORMAT),
            };
            return Err(wrong("format", cause));
        }
        let document = match kind {
            Some(kind) if kind == Kind::Policy.name() => body(value).map(Self::Policy),
            Some(kind) if kind == Kind::Machine.name() => body(value).map(Self::Machine),
            Some(kind) if kind == Kind::Catalog.name() => body(value).map(Self::Catalog),
            Some(found) => Err(wrong("kind", msg!("document-wrong-kind", found = found.to_string()))),
            None => Err(wrong("kind", msg!("document-no-kind"))),
        }?;
        if (document.kind() == Kind::Catalog) != (document.key().as_str() == catalog::KEY) {
            return Err(wrong("key", msg!("document-catalog-key", key = catalog::KEY)));
        }
        Ok(document)
    }
}

fn body<T: DeserializeOwned>(value: Value) -> Result<T, DocumentError> {
    serde_path_to_error::deserialize(value).map_err(|error| DocumentError::Shape {
        place: if error.path().iter().next().is_some() { error.path().to_string() } else { "document".into() },
        cause: Message::verbatim(error.inner().to_string()),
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
