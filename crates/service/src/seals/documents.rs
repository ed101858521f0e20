//! Reading published documents. Each is checked against its seal before it is returned.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use messages::msg;
use model::Key;
use serde::Deserialize;
use sqlx::any::AnyRow;
use tokio::sync::Mutex;
use wire::{Result, Revision};

use super::chain::{Chain, Head, RowDigest, Tip, broken, select_sealed_versions};
use crate::contents::{self, ContentRef};
use crate::crypto::KeyPair;
use crate::error::ensure;
use crate::store::{Db, Store, row};

const CHAIN: Chain = Chain::Versions;

pub struct SealedDocuments {
    store: Store,
    key: Arc<KeyPair>,
    /// How far this node has checked and loaded the version history.
    followed: Mutex<Tip>,
}

pub struct SealedVersion {
    pub revision: Revision,
    pub key: Key,
    pub document: Option<String>,
}

impl SealedVersion {
    /// `row` has been checked against its seal, which covers the document's hash.
    async fn read(db: &mut Db, row: &AnyRow, sealed: &RowDigest) -> Result<Self> {
        #[derive(Deserialize)]
        struct Row {
            number: Revision,
            key: Key,
            document: Option<ContentRef>,
        }
        let Row { number, key, document } = row::read(row)?;
        let document = match document {
            Some(content) => Some(contents::find(db, &content).await?.ok_or_else(|| broken(sealed.changed(CHAIN)))?),
            None => None,
        };
        Ok(Self { revision: number, key, document })
    }
}

impl SealedDocuments {
    pub(crate) fn new(store: Store, key: Arc<KeyPair>) -> Self {
        Self { store, key, followed: Mutex::default() }
    }

    /// The newest version of each key that has one after `revision`. It returns all of them or fails, since a set that
    /// lacks one could approve what that one rejects. The seals say which versions those are, and the head signs the
    /// seals, so only one signature is checked however many documents are live.
    pub(crate) async fn versions_after(&self, revision: Revision) -> Result<Vec<SealedVersion>> {
        let mut followed = self.followed.lock().await;
        let db = &mut *self.store.read_to_decide().await?;
        let head: Head = CHAIN.select_head().one(db).await?;
        let end = head.trusted(CHAIN, &self.key)?;
        ensure(head.newest <= end.last, || broken(msg!("seals-inserted", row = CHAIN.name(head.newest, None))))?;

        let seals = CHAIN.seals(db, followed.last + 1, end.last).await?;
        let mut known = followed.clone();
        let mut tip = followed.clone();
        let mut wanted = BTreeMap::new();
        for (fact, _) in &seals {
            tip.extend(fact);
            if fact.number <= revision.0 {
                known.clone_from(&tip);
            } else {
                wanted.insert(&fact.key, fact);
            }
        }
        ensure(tip == end && revision.0 <= end.last, || broken(msg!("seals-history-rewound")))?;
        *followed = known;
        if wanted.is_empty() {
            return Ok(Vec::new());
        }

        let newest = select_sealed_versions!(
            "WHERE revision IN
                (SELECT MAX(number) FROM seals WHERE chain = $1 AND number > $2 AND number <= $3 GROUP BY key)"
        );
        let rows = sql!(newest, CHAIN, revision, end.last).rows(db).await?;
        let found = rows.iter().map(|row| RowDigest::of(row).map(|fact| (fact.number, (fact, row))));
        let found: HashMap<_, _> = found.collect::<Result<_>>()?;
        let mut versions = Vec::new();
        for sealed in wanted.into_values() {
            let removed = || broken(CHAIN.removed(sealed.number, sealed.key.as_deref()));
            let (fact, row) = found.get(&sealed.number).ok_or_else(removed)?;
            ensure(fact == sealed, || broken(sealed.changed(CHAIN)))?;
            versions.push(SealedVersion::read(db, row, sealed).await?);
        }
        Ok(versions)
    }

    /// The document of any version, as text. There is none if it is a retirement.
    pub(crate) async fn sealed_document(&self, revision: Revision) -> Result<Option<String>> {
        let db = &mut *self.store.read().await?;
        let row = sql!(select_sealed_versions!("WHERE revision = $1"), revision).rows(db).await?.pop();
        let row = row.ok_or_else(|| broken(CHAIN.removed(revision.0, None)))?;
        let fact = RowDigest::of(&row)?;
        let seal = CHAIN.seals(db, revision.0, revision.0).await?.pop();
        ensure(seal.is_some_and(|(_, seal)| fact.is_signed(CHAIN, &self.key, &seal)), || broken(fact.changed(CHAIN)))?;
        Ok(SealedVersion::read(db, &row, &fact).await?.document)
    }
}
