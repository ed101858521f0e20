//! The signed hash chains over the version history and the audit trail.
//!
//! Each row has a seal, which signs its digest. That is enough to check one row, and to name one that was changed. Each
//! chain also has a head, which signs a hash of all its seals in order. That shows rows which are gone, the last too.

mod custody;
mod served;
mod verify;

use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};
use sqlx::Row as _;
use sqlx::any::AnyRow;
use wire::{ApiError, Result};

use crate::access::hash;
use crate::es256::KeyPair;
use crate::store::{Db, Query, row};
use crate::{ensure, fault};
pub(crate) use custody::has_history;
pub use custody::{Custody, KeyError};
pub(crate) use served::Followed;
pub use verify::{Checkpoint, Verdict};

/// The columns that a version's seal covers. Stored digests depend on their order.
macro_rules! select_sealed_versions {
    ($rest:literal) => {
        concat!(
            "SELECT revision AS number, key, kind, number AS version, name, summary, retired, change_id, published_by,
                published_at, assessment, document
             FROM versions ",
            $rest
        )
    };
}
use select_sealed_versions;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Chain {
    Versions,
    Audit,
}

impl Chain {
    const ALL: [Self; 2] = [Self::Versions, Self::Audit];

    fn title(self) -> &'static str {
        match self {
            Self::Versions => "the version history",
            Self::Audit => "the audit trail",
        }
    }

    /// How messages refer to a row.
    fn name(self, number: i64, key: Option<&str>) -> String {
        match (self, key) {
            (Self::Versions, Some(key)) => format!("Revision {number} ({}) of {}", key.escape_debug(), self.title()),
            (Self::Versions, None) => format!("Revision {number} of {}", self.title()),
            (Self::Audit, _) => format!("Entry {number} of {}", self.title()),
        }
    }

    fn removed(self, number: i64, key: Option<&str>) -> String {
        format!("{} was removed.", self.name(number, key))
    }

    /// A batch of the rows from `first` to `last`. It is empty only if there are none.
    async fn rows(self, db: &mut Db, first: i64, last: i64) -> Result<Vec<Fact>> {
        let statement = match self {
            Self::Versions => select_sealed_versions!("WHERE revision BETWEEN $1 AND $2 ORDER BY revision LIMIT 8"),
            Self::Audit => {
                "SELECT id AS number, key, at, actor, event, change_id, detail FROM audit
                 WHERE id BETWEEN $1 AND $2 ORDER BY id LIMIT 1000"
            }
        };
        sql!(statement, first, last).rows(db).await?.iter().map(Fact::of).collect()
    }

    /// The seals from `first` to `last`, in order.
    async fn seals(self, db: &mut Db, first: i64, last: i64) -> Result<Vec<(Fact, Signed)>> {
        let statement = "SELECT * FROM seals WHERE chain = $1 AND number BETWEEN $2 AND $3 ORDER BY number";
        sql!(statement, self, first, last).pairs(db).await
    }

    /// One statement, so its parts belong together even while rows are being added.
    fn select_head(self) -> Query {
        macro_rules! select_head {
            ($newest:literal) => {
                concat!(
                    "SELECT COALESCE(newest, 0) AS newest, COALESCE(last, 0) AS last, COALESCE(link, '') AS link,
                        COALESCE(signature, '') AS signature
                     FROM (",
                    $newest,
                    ") AS found LEFT JOIN chains ON chain = $1"
                )
            };
        }
        match self {
            Self::Versions => sql!(select_head!("SELECT MAX(revision) AS newest FROM versions"), self),
            Self::Audit => sql!(select_head!("SELECT MAX(id) AS newest FROM audit"), self),
        }
    }

    /// Seals a row that this transaction has added. A forged head is refused, or its successor would vouch for it.
    pub async fn append(self, db: &mut Db, key: &KeyPair, number: i64) -> Result<()> {
        let mut tip = self.select_head().one::<Head>(db).await?.trusted(self, key)?;
        ensure(tip.last < number, || broken(self.removed(number, None)))?;
        let fact = self.rows(db, number, number).await?.pop().ok_or_else(|| fault("a new row is missing"))?;
        self.add_seal(db, key, &mut tip, &fact).await?;
        self.set_head(db, key, &tip).await
    }

    /// Seals every row as it stands, in place of any seals so far.
    async fn seal_all(self, db: &mut Db, key: &KeyPair) -> Result<()> {
        sql!("DELETE FROM seals WHERE chain = $1", self).run(db).await?;
        let mut tip = Tip::default();
        while let facts @ [_, ..] = &self.rows(db, tip.last + 1, i64::MAX - 1).await?[..] {
            for fact in facts {
                self.add_seal(db, key, &mut tip, fact).await?;
            }
        }
        self.set_head(db, key, &tip).await
    }

    async fn add_seal(self, db: &mut Db, key: &KeyPair, tip: &mut Tip, fact: &Fact) -> Result<()> {
        tip.extend(fact);
        let insert = "INSERT INTO seals (chain, number, key, digest, signature) VALUES ($1, $2, $3, $4, $5)";
        sql!(insert, self, fact.number, fact.key, fact.digest, key.seal(self.purpose(), &fact.text())?).run(db).await
    }

    async fn set_head(self, db: &mut Db, key: &KeyPair, tip: &Tip) -> Result<()> {
        let upsert = "INSERT INTO chains (chain, last, link, signature) VALUES ($1, $2, $3, $4)
                      ON CONFLICT (chain) DO UPDATE SET last = $2, link = $3, signature = $4";
        sql!(upsert, self, tip.last, tip.link, key.seal(self.purpose(), &tip.text())?).run(db).await
    }

    fn purpose(self) -> &'static str {
        match self {
            Self::Versions => "versions",
            Self::Audit => "audit",
        }
    }
}

/// What a seal says of its row.
#[derive(Deserialize, PartialEq)]
struct Fact {
    number: i64,
    key: Option<String>,
    digest: String,
}

#[derive(Deserialize)]
struct Signed {
    signature: String,
}

impl Fact {
    /// The row begins with its number and its key. SQLite lets any column hold any type, so the digest has the types.
    fn of(row: &AnyRow) -> Result<Self> {
        let mut digest = Context::new(&SHA256);
        for index in 0..row.len() {
            let (tag, text) = match row::Cell::new(row, index) {
                Ok(row::Cell::Null) => ("null".into(), ""),
                Ok(row::Cell::Number(number)) => (format!("number {number}"), ""),
                Ok(row::Cell::Text(text)) => (format!("text {}", text.len()), text),
                Err(_) => ("other".into(), ""),
            };
            for part in [&tag, ":", text] {
                digest.update(part.as_bytes());
            }
        }
        let number = row.try_get(0).map_err(fault)?;
        Ok(Self { number, key: row.try_get(1).ok(), digest: hex::encode(digest.finish()) })
    }

    fn text(&self) -> String {
        serde_json::json!(["row", self.number, self.key, self.digest]).to_string()
    }

    fn is_signed(&self, chain: Chain, key: &KeyPair, seal: &Signed) -> bool {
        key.has_sealed(chain.purpose(), &self.text(), &seal.signature)
    }

    fn changed(&self, chain: Chain) -> String {
        format!("{} was changed after it was sealed.", chain.name(self.number, self.key.as_deref()))
    }
}

/// A chain up to one of its rows.
#[derive(Clone, Default, PartialEq)]
struct Tip {
    last: i64,
    link: String,
}

impl Tip {
    fn extend(&mut self, fact: &Fact) {
        *self = Self { last: fact.number, link: hash(&format!("{} {}", self.link, fact.text())) };
    }

    fn text(&self) -> String {
        serde_json::json!(["head", self.last, self.link]).to_string()
    }
}

/// Where the store says that a chain ends.
#[derive(Deserialize)]
pub(crate) struct Head {
    /// The number of the newest row, sealed or not.
    newest: i64,
    last: i64,
    link: String,
    signature: String,
}

impl Head {
    fn signed(&self, chain: Chain, key: &KeyPair) -> Result<Tip, String> {
        let tip = Tip { last: self.last, link: self.link.clone() };
        key.has_sealed(chain.purpose(), &tip.text(), &self.signature).then_some(tip).ok_or_else(|| {
            format!("The end of {} is not signed, so rows after {} may have been removed.", chain.title(), self.newest)
        })
    }

    fn trusted(&self, chain: Chain, key: &KeyPair) -> Result<Tip> {
        self.signed(chain, key).map_err(broken)
    }
}

fn broken(finding: String) -> ApiError {
    let message = format!("{finding} `policy-canvas verify` lists all that is wrong with the store.");
    tracing::error!("{message}");
    ApiError::conflict(message)
}
