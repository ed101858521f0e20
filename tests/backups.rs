//! `backup` and `restore`. tests/frozen.rs moves stores that have rows in every table.

use std::fs;
use std::os::unix::fs::PermissionsExt as _;

use crate::support::{Database, Store, TestApp, Traffic, limit};

fn assert_private(path: &str) {
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0, "{path}");
}

#[tokio::test]
async fn a_backup_of_a_busy_server_has_all_that_was_acknowledged_before_it() {
    let mut app = TestApp::start(Database::Sqlite).await;
    let (traffic, file) = (Traffic::prepare(&app).await, app.store.file("backup"));
    let running = traffic.start(&app);
    traffic.flows().await;
    let before = traffic.so_far();
    assert!(app.store.prints(&["backup", "--out", &file], 0).contains("holds the signing key"));
    traffic.flows().await;
    running.stop();
    assert_private(&file);

    let mut earlier = Vec::new();
    for database in [Database::Sqlite, Database::Postgres] {
        let restored = Store::new(database).await;
        let said = restored.prints(&["restore", &file], 0);
        assert_eq!(said.contains("warning: the signing key is kept in the database"), !restored.is_sqlite());
        if restored.is_sqlite() {
            for name in ["", "policy-canvas.db", "signing-key.pem"] {
                assert_private(&format!("{}/{name}", restored.place));
            }
            let database = fs::read(format!("{}/policy-canvas.db", restored.place)).unwrap();
            assert!(!String::from_utf8_lossy(&database).contains("PRIVATE KEY"));
        }
        earlier.push(std::mem::replace(&mut app.store, restored));
        app.restart();
        traffic.assert_kept(&app, before.clone()).await;
        app.publish(limit(7)).await;
        app.assert_limit(7).await;
    }
}

#[tokio::test]
async fn nothing_is_overwritten_and_nothing_is_made_of_a_damaged_backup() {
    let app = TestApp::start(Database::Sqlite).await;
    let (file, half, empty) = (app.store.file("backup"), app.store.file("half"), app.store.file("empty"));
    app.store.prints(&["backup", "--out", &file], 0);
    let whole = fs::read(&file).unwrap();
    app.publish(limit(100)).await;
    assert!(app.store.prints(&["backup", "--out", &file], 2).contains("exists already"));
    assert!(app.store.prints(&["restore", &file], 2).contains("exists already"));
    assert_eq!(fs::read(&file).unwrap(), whole);
    app.assert_limit(100).await;

    fs::write(&half, &whole[..whole.len() / 2]).unwrap();
    fs::write(&empty, "").unwrap();
    for database in [Database::Sqlite, Database::Postgres] {
        let target = Store::new(database).await;
        let [key, in_use] = ["signing-key.pem", "policy-canvas.db"].map(|name| format!("{}/{name}", app.store.place));
        for damaged in [&half, &empty, &key, &in_use, &app.store.place] {
            let said = target.prints(&["restore", damaged], 2);
            assert!(said.contains("is not a whole backup"), "{said}");
        }
        target.prints(&["backup", "--out", &target.file("nothing")], 2);
        assert!(target.prints(&["restore", &file, "--key-out", &half], 2).contains("exists already"));
        let key = target.file("key.pem");
        target.prints(&["restore", &file, "--key-out", &key], 0);
        assert_private(&key);
        assert!(!target.prints(&["verify", "--signing-key-file", &key], 0).contains("warning"));
        assert!(target.prints(&["restore", &file], 2).contains("nothing is ever overwritten"));
    }
}

#[tokio::test]
async fn a_key_that_is_kept_apart_stays_out_of_the_backup() {
    let (app, target) = (TestApp::start(Database::Sqlite).await, Store::new(Database::Sqlite).await);
    let (file, key) = (app.store.file("backup"), app.store.file("key.pem"));
    fs::rename(format!("{}/signing-key.pem", app.store.place), &key).unwrap();
    assert!(app.store.prints(&["backup", "--out", &file], 0).contains("not in the backup"));
    assert!(target.prints(&["restore", &file], 0).contains("has no signing key"));
    assert!(target.refusal(&[]).contains("a signing key that is not here"));
    target.prints(&["verify", "--signing-key-file", &key], 0);
}
