//! Values of which a store has one, such as the settings, the advisory pack and the field catalog.

use messages::{Language, msg};
use model::request::ACTION_NAME;
use model::{Field, FieldType};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wire::{CatalogField, Settings};

use super::connection::Db;
use super::error::Result;
use super::query::Json;

pub trait Setting: Serialize + DeserializeOwned {
    const NAME: &str;

    /// Its value in a new store.
    fn initial() -> Self;
}

pub async fn get<T: Setting>(db: &mut Db) -> Result<T> {
    Ok(sql!("SELECT value FROM settings WHERE name = $1", T::NAME).first(db).await?.unwrap_or_else(T::initial))
}

/// Leaves no audit entry. What a person changes goes through `Write::commit_setting`.
pub async fn set<T: Setting>(db: &mut Db, value: &T) -> Result<()> {
    let statement = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
    sql!(statement, T::NAME, Json(value)).run(db).await
}

impl Setting for Settings {
    const NAME: &str = "settings";

    fn initial() -> Self {
        Self::default()
    }
}

impl Setting for Vec<CatalogField> {
    const NAME: &str = "catalog";

    fn initial() -> Self {
        let field = Field {
            label: Some(msg!("fields-action").render(Language::English)),
            ..Field::new(ACTION_NAME, FieldType::Text)
        };
        vec![CatalogField { field, group: None, table: None }]
    }
}
