//! Large texts in the store: each is kept once, in compressed chunks that it shares with texts like it.

use std::io::Read as _;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use fastcdc::v2020::FastCDC;
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use serde::Deserialize;
use wire::Result;

use crate::crypto::{hash, hash_bytes};
use crate::error::fault;
use crate::store::{Db, Param, Query};
use crate::workers::blocking;

/// An edit costs about one chunk, and every version one row for each of its chunks.
const AVERAGE_CHUNK_BYTES: usize = 64 << 10;
/// Every save of a draft is compressed, so speed matters more than the last few percent.
const COMPRESSION: Compression = Compression::new(3);
const ROWS_PER_INSERT: usize = 32;

/// What a row holds in place of a text: its hash. A row from before migration 12 holds the JSON object itself.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct ContentRef(String);

impl ContentRef {
    fn is_inline(&self) -> bool {
        self.0.starts_with('{')
    }
}

impl Param for ContentRef {
    type Sql = String;

    fn to_sql(&self) -> String {
        self.0.clone()
    }
}

/// A text that is ready to be stored, so that no lock is held while it is compressed.
pub struct PackedText {
    pub reference: ContentRef,
    chunks: Vec<Chunk>,
}

struct Chunk {
    place: i64,
    hash: String,
    data: String,
}

impl PackedText {
    pub fn new(text: &str) -> Result<Self> {
        let cuts = FastCDC::new(text.as_bytes(), AVERAGE_CHUNK_BYTES / 4, AVERAGE_CHUNK_BYTES, AVERAGE_CHUNK_BYTES * 4);
        let chunks = cuts.zip(0..).map(|(cut, place)| {
            let bytes = &text.as_bytes()[cut.offset..][..cut.length];
            let mut deflated = Vec::new();
            DeflateEncoder::new(bytes, COMPRESSION).read_to_end(&mut deflated).map_err(fault)?;
            Ok(Chunk { place, hash: hash_bytes(bytes), data: BASE64_STANDARD.encode(deflated) })
        });
        Ok(Self { reference: ContentRef(hash(text)), chunks: chunks.collect::<Result<_>>()? })
    }

    pub fn hash(&self) -> &str {
        &self.reference.0
    }
}

/// Stores `text` for one more row, and returns what that row is to hold. The caller has the store's write lock.
pub async fn save(db: &mut Db, text: Option<&PackedText>) -> Result<Option<ContentRef>> {
    let Some(PackedText { reference, chunks }) = text else { return Ok(None) };
    let upsert = "INSERT INTO contents (hash, uses) VALUES ($1, 1)
                  ON CONFLICT (hash) DO UPDATE SET uses = contents.uses + 1 RETURNING uses";
    let uses: i64 = sql!(upsert, reference).one(db).await?;
    if uses == 1 {
        for rows in chunks.chunks(ROWS_PER_INSERT) {
            let data = |query: Query, chunk: &Chunk| query.bind(&chunk.hash).bind(&chunk.data);
            Query::insert("chunks (hash, data)", rows, "ON CONFLICT DO NOTHING", data).run(db).await?;
            let link = |query: Query, chunk: &Chunk| query.bind(reference).bind(&chunk.place).bind(&chunk.hash);
            Query::insert("content_chunks (content, place, chunk)", rows, "", link).run(db).await?;
        }
    }
    Ok(Some(reference.clone()))
}

/// One more row refers to a text that is stored. The caller has the store's write lock.
pub async fn retain(db: &mut Db, content: &ContentRef) -> Result<()> {
    Ok(sql!("UPDATE contents SET uses = uses + 1 WHERE hash = $1", content).run(db).await?)
}

/// One row fewer refers to a text. The last one deletes it. The caller has the store's write lock.
pub async fn release(db: &mut Db, content: &ContentRef) -> Result<()> {
    let update = sql!("UPDATE contents SET uses = uses - 1 WHERE hash = $1 RETURNING uses", content);
    if update.first::<i64>(db).await? != Some(0) {
        return Ok(());
    }
    let unlink = sql!("DELETE FROM content_chunks WHERE content = $1 RETURNING chunk", content);
    for chunk in unlink.all::<String>(db).await? {
        let unused =
            "DELETE FROM chunks WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM content_chunks WHERE chunk = $1)";
        sql!(unused, chunk).run(db).await?;
    }
    Ok(sql!("DELETE FROM contents WHERE hash = $1", content).run(db).await?)
}

/// `None` if the text has been deleted, or is no longer the one that has this hash.
pub async fn find(db: &mut Db, content: &ContentRef) -> Result<Option<String>> {
    if content.is_inline() {
        return Ok(Some(content.0.clone()));
    }
    let select = "SELECT data FROM content_chunks JOIN chunks ON hash = chunk WHERE content = $1 ORDER BY place";
    let chunks: Vec<String> = sql!(select, content).all(db).await?;
    let wanted = content.0.clone();
    blocking(move || Ok(unpack(&chunks).filter(|text| hash(text) == wanted))).await
}

pub async fn load(db: &mut Db, content: &ContentRef) -> Result<String> {
    find(db, content).await?.ok_or_else(|| fault(format!("the stored content {} is missing or damaged", content.0)))
}

/// For a column of documents, where NULL stands for a retirement.
pub async fn load_optional(db: &mut Db, content: Option<ContentRef>) -> Result<Option<String>> {
    match content {
        Some(content) => load(db, &content).await.map(Some),
        None => Ok(None),
    }
}

fn unpack(chunks: &[String]) -> Option<String> {
    let mut bytes = Vec::new();
    for data in chunks {
        DeflateDecoder::new(&BASE64_STANDARD.decode(data).ok()?[..]).read_to_end(&mut bytes).ok()?;
    }
    String::from_utf8(bytes).ok()
}
