//! The checks and the diff on which a version was published, as they are kept in its sealed row.
//!
//! They are evidence of what its reviewers were told, so the words themselves are kept, in every language. The English
//! is at the top level, which is all that earlier releases stored.

use std::collections::BTreeMap;

use messages::Language;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use wire::{Assessment, Result};

use crate::contents::{self, ContentRef, PackedText};
use crate::error::fault;
use crate::store::{Db, Json, Param as _};

type Translations = BTreeMap<String, Box<RawValue>>;

pub fn pack_assessment(assessment: &Assessment) -> Result<PackedText> {
    #[derive(Serialize)]
    struct Stored<'a> {
        #[serde(flatten)]
        english: &'a Assessment,
        translations: Translations,
    }
    let mut translations = Translations::new();
    for language in Language::ALL.into_iter().filter(|language| *language != Language::English) {
        let translated = language.scope(|| serde_json::value::to_raw_value(assessment)).map_err(fault)?;
        translations.insert(language.tag().into(), translated);
    }
    PackedText::new(&Json(Stored { english: assessment, translations }).to_sql())
}

/// In the reader's language if it was stored in that, and otherwise in English.
pub async fn load_assessment(db: &mut Db, content: &ContentRef) -> Result<Assessment> {
    #[derive(Deserialize)]
    struct Stored {
        #[serde(default)]
        translations: Translations,
    }
    let stored = &contents::load(db, content).await?[..];
    let Stored { translations } = serde_json::from_str(stored).map_err(fault)?;
    let text = translations.get(Language::current().tag()).map_or(stored, |translated| translated.get());
    serde_json::from_str(text).map_err(fault)
}
