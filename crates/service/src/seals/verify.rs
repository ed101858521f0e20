//! Checking every row of both chains. It only reads, and servers may go on writing meanwhile.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use wire::Result;

use super::{Chain, Custody, Head, KeyError, Tip};
use crate::Store;
use crate::access::hash;
use crate::es256::KeyPair;
use crate::store::Db;

pub struct Verdict {
    /// A sentence for each thing that is wrong.
    pub findings: Vec<String>,
    /// Where the chains end now.
    pub checkpoint: Checkpoint,
    pub key_is_in_store: bool,
}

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
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = || {
            let [revision, entry, digest] = text.trim().split('-').collect::<Vec<_>>().try_into().ok()?;
            let digest = Some(digest).filter(|digest| digest.len() == hash("").len())?.into();
            Some(Self { revision: revision.parse().ok()?, audit_entry: entry.parse().ok()?, digest })
        };
        parsed().ok_or("expected a checkpoint, as an earlier run printed it")
    }
}

impl Custody {
    pub async fn verify(self, store: &Store, since: Option<Checkpoint>) -> Result<Verdict, KeyError> {
        let db = &mut *store.read().await?;
        let (key, key_is_in_store) = self.existing(db).await?;
        let (earlier, mut findings) = (since.clone().unwrap_or_default(), Vec::new());
        let versions = Chain::Versions.walk(db, &key, earlier.revision, &mut findings).await?;
        let audit = Chain::Audit.walk(db, &key, earlier.audit_entry, &mut findings).await?;
        if since.is_some_and(|since| since != Checkpoint::at(&versions.marked, &audit.marked)) {
            findings.push(format!(
                "The history up to the checkpoint (revision {}, audit entry {}) was cut short or rewritten.",
                earlier.revision, earlier.audit_entry
            ));
        }
        Ok(Verdict { findings, checkpoint: Checkpoint::at(&versions.end, &audit.end), key_is_in_store })
    }
}

#[derive(Default)]
struct Walked {
    marked: Tip,
    end: Tip,
}

impl Chain {
    async fn walk(self, db: &mut Db, key: &KeyPair, mark: i64, findings: &mut Vec<String>) -> Result<Walked> {
        let head: Head = self.select_head().one(db).await?;
        let signed = head.signed(self, key);
        let last = signed.as_ref().map_or(head.newest, |tip| tip.last.max(head.newest));
        let (mut walked, mut gaps, found_before) = (Walked::default(), Vec::new(), findings.len());
        let (mut next, mut seen) = (Some(i64::MIN), 0);
        while let Some(first) = next.filter(|first| *first <= last) {
            let rows = self.rows(db, first, last).await?;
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
                    (None, _) => Some(format!("{name} was removed.")),
                    (Some(_), None) => Some(format!("{name} was inserted, or has lost its seal.")),
                    (Some(row), Some((sealed, seal))) => {
                        (row != sealed || !row.is_signed(self, key, &seal)).then(|| row.changed(self))
                    }
                });
            }
            next = through.checked_add(1);
        }
        gaps.extend(self.gap(seen, last));
        // A store that was sealed anew may have gaps by right. They count only if the head does not vouch for them.
        if signed.as_ref() != Ok(&walked.end) {
            findings.extend(gaps.into_iter().chain(signed.err()));
            if findings.len() == found_before {
                findings.push(format!("The rows of {} are not those that its end was signed for.", self.title()));
            }
        }
        Ok(walked)
    }

    /// For the numbers after `seen`, up to `through`, which have neither a row nor a seal.
    fn gap(self, seen: i64, through: i64) -> Option<String> {
        let first = || self.name(seen + 1, None);
        match through.saturating_sub(seen) {
            ..=0 => None,
            1 => Some(format!("{} was removed.", first())),
            _ => Some(format!("{} was removed, and all after it up to {through}.", first())),
        }
    }
}
