//! A document's content is stored once, and versions that differ little share most of it.

use api::*;
use model::Document;
use serde_json::json;
use wire::DraftSource;

use crate::support::{TestApp, key, limit, limit_with};

on_both_databases![
    an_edit_of_a_long_list_stores_little,
    what_a_draft_no_longer_holds_is_deleted_unless_a_version_has_it,
    a_changed_chunk_breaks_the_seal_of_its_version,
];

async fn stored_bytes(app: &TestApp) -> usize {
    let tables = app.store.tables().await;
    tables.values().flatten().flat_map(|row| row.values().flatten()).map(String::len).sum()
}

fn with_list(added: u64) -> Document {
    let entries = (0..40_000 + added).map(|number| format!("card-{:016x}", number.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    limit_with(100, json!({"lists": {"cards": Vec::from_iter(entries)}}))
}

async fn an_edit_of_a_long_list_stores_little(app: TestApp) {
    let size = json!(with_list(0)).to_string().len();
    app.publish(with_list(0)).await;
    let first = stored_bytes(&app).await;
    assert!(first < size, "a change and its version take {first} bytes for a document of {size}");
    app.publish(with_list(1)).await;
    let added = stored_bytes(&app).await - first;
    assert!(added < first / 4, "one more entry took {added} bytes");
    for number in [1, 2] {
        let version = app.author.ok(GetVersion { key: key(), number }).await;
        assert!(version.document == Some(with_list(u64::from(number) - 1)));
    }
}

async fn what_a_draft_no_longer_holds_is_deleted_unless_a_version_has_it(app: TestApp) {
    app.publish(limit(100)).await;
    let id = app.author.ok(CreateDraft { source: DraftSource::Live(key()) }).await;
    let chunks = async || app.store.tables().await["chunks"].len();
    let published = chunks().await;
    for most in [1, 2, 3] {
        app.edit(&app.author, id, limit(most)).await;
        assert_eq!(chunks().await, published + 1);
    }
    assert_eq!(app.author.ok(GetDraft { id }).await.document, Some(limit(3)));
    assert_eq!(app.author.ok(GetVersion { key: key(), number: 1 }).await.document, Some(limit(100)));
}

async fn a_changed_chunk_breaks_the_seal_of_its_version(mut app: TestApp) {
    app.publish(limit(100)).await;
    app.draft(limit_with(9000, json!({"key": "loose"}))).await;
    app.server.kill();
    let chunk_of = |rows| format!("(SELECT chunk FROM content_chunks WHERE content = (SELECT document FROM {rows}))");
    let loose = chunk_of("changes WHERE key = 'loose'");
    let live = chunk_of("versions");
    let swap = format!("UPDATE chunks SET data = (SELECT data FROM chunks WHERE hash = {loose}) WHERE hash = {live}");
    app.store.execute(&swap).await;
    let finding = "Revision 1 (limit) of the version history was changed";
    assert!(app.store.prints(&["verify"], 1).contains(finding));
    assert!(app.store.refusal(&[]).contains(finding));
}
