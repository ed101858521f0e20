//! Checking every row of both chains. It only reads, and servers may go on writing meanwhile.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use messages::{Message, msg};
use wire::Result;

use super::chain::{AuditColumns, Chain, Head, Tip};
use crate::contents::{self, ContentRef};
use crate::crypto::{KeyPair, hash};
use crate::store::{Db, has_migration};

/// The whole history up to one moment. Kept outside the store, it shows when the store is put back to before then.
#[derive(Clone, Default, PartialEq)]
pub struct Checkpoint {
    pub revision: i64,
    pub audit_entry: i64,
    digest: String,
}

impl Checkpoint {
    fn at(versions: &Tip, audit: &Tip) -> Self {
        Self { revision: versions.last, audit_entry: audit.last, digest: hash(&(versions.text() + &audit.text())) }
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}-{}", self.revision, self.audit_entry, self.digest)
    }
}

impl FromStr for Checkpoint {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = || {
            let [revision, entry, digest] = text.trim().split('-').collect::<Vec<_>>().try_into().ok()?;
            let digest = Some(digest).filter(|digest| digest.len() == hash("").len())?.into();
            Some(Self { revision: revision.parse().ok()?, audit_entry: entry.parse().ok()?, digest })
        };
        parsed().ok_or_else(|| msg!("seals-not-a-checkpoint"))
    }
}

/// What is wrong with the chains, and where they end now. The history up to `since` must still be the same.
pub async fn verify_chains(
    db: &mut Db,
    key: &KeyPair,
    since: Option<Checkpoint>,
) -> Result<(Vec<Message>, Checkpoint)> {
    let earlier = since.clone().unwrap_or_default();
    let mut findings = Vec::new();
    let versions = Chain::Versions.walk(db, key, earlier.revision, &mut findings).await?;
    let audit = Chain::Audit.walk(db, key, earlier.audit_entry, &mut findings).await?;
    if since.is_some_and(|since| since != Checkpoint::at(&versions.marked, &audit.marked)) {
        findings.push(msg!("seals-checkpoint-broken", revision = earlier.revision, entry = earlier.audit_entry));
    }
    Ok((findings, Checkpoint::at(&versions.end, &audit.end)))
}

#[derive(Default)]
struct Walked {
    marked: Tip,
    end: Tip,
}

impl Chain {
    async fn walk(self, db: &mut Db, key: &KeyPair, mark: i64, findings: &mut Vec<Message>) -> Result<Walked> {
        let is_current = has_migration(db, "audit_details").await?;
        let columns = if is_current { AuditColumns::Current } else { AuditColumns::WithoutDetailData };
        let head: Head = self.select_head().one(db).await?;
        let signed = head.signed(self, key);
        let last = signed.as_ref().map_or(head.newest, |tip| tip.last.max(head.newest));
        let mut walked = Walked::default();
        let mut gaps = Vec::new();
        let found_before = findings.len();
        let mut next = Some(i64::MIN);
        let mut seen = 0;
        while let Some(first) = next.filter(|first| *first <= last) {
            let rows = self.rows(db, columns, first, last).await?;
            let through = rows.last().map_or(last, |row| row.number);
            let mut pairs: BTreeMap<_, _> = rows.into_iter().map(|row| (row.number, (Some(row), None))).collect();
            for seal in self.seals(db, first, through).await? {
                let pair = pairs.entry(seal.0.number).or_default();
                pair.1 = Some(seal);
            }
            for (number, (row, seal)) in pairs {
                gaps.extend(self.gap(seen, number.saturating_sub(1)));
                seen = seen.max(number);
                if let Some((sealed, _)) = &seal {
                    walked.end.extend(sealed);
                    if number == mark {
                        walked.marked = walked.end.clone();
                    }
                }
                let named = row.as_ref().or(seal.as_ref().map(|(sealed, _)| sealed));
                let name = self.name(number, named.and_then(|fact| fact.key.as_deref()));
                findings.extend(match (row, seal) {
                    (None, _) => Some(msg!("seals-removed", row = name)),
                    (Some(_), None) => Some(msg!("seals-unsealed", name = name)),
                    (Some(row), Some((sealed, seal))) => {
                        let is_sealed = row == sealed && row.is_signed(self, key, &seal);
                        (!is_sealed || !self.has_contents(db, number).await?).then(|| row.changed(self))
                    }
                });
            }
            next = through.checked_add(1);
        }
        gaps.extend(self.gap(seen, last));
        // A store that was sealed again may have legitimate gaps. They are reported only if the head does not match.
        if signed.as_ref() != Ok(&walked.end) {
            findings.extend(gaps.into_iter().chain(signed.err()));
            if findings.len() == found_before {
                findings.push(msg!("seals-rows-differ", chain = self.title()));
            }
        }
        Ok(walked)
    }

    /// Whether the texts to which a row refers are still those that it was sealed with.
    async fn has_contents(self, db: &mut Db, number: i64) -> Result<bool> {
        let Self::Versions = self else { return Ok(true) };
        let select = "SELECT assessment FROM versions WHERE revision = $1
                      UNION ALL SELECT document FROM versions WHERE revision = $1 AND document IS NOT NULL";
        for content in sql!(select, number).all::<ContentRef>(db).await? {
            if contents::find(db, &content).await?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For the numbers after `seen`, up to `through`, which have neither a row nor a seal.
    fn gap(self, seen: i64, through: i64) -> Option<Message> {
        match through.saturating_sub(seen) {
            ..=0 => None,
            1 => Some(self.removed(seen + 1, None)),
            _ => Some(msg!("seals-range-removed", row = self.name(seen + 1, None), through = through)),
        }
    }
}
