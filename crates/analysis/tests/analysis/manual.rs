//! The reference of the checks is made from their source. `UPDATE_DOCS=1` in the environment rewrites it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use findings::{Advisories, Advisory, Code};

/// What stands above this line of the page is written in the page itself.
const MARK: &str =
    "<!-- The rest is made from crates/analysis/src by `UPDATE_DOCS=1 cargo test -p canvas-analysis manual`. -->";

/// The opening comment of each file in `folder` that is named after a code.
fn sections(folder: &Path) -> String {
    let files = fs::read_dir(folder).expect("the folder").flatten().map(|file| file.path());
    let sections = files.filter_map(|file| {
        let code: Code = serde_json::from_value(file.file_stem()?.to_str()?.replace('_', "-").into()).ok()?;
        let source = fs::read_to_string(file).expect("the source");
        let lines = source.lines().map_while(|line| line.strip_prefix("//!")).map(|line| format!("{}\n", line.trim()));
        Some((code, format!("\n### `{}` ({})\n\n{}", code.name(), code.severity().name(), lines.collect::<String>())))
    });
    sections.collect::<BTreeMap<_, _>>().into_values().collect()
}

fn reference(source: &Path) -> String {
    let [policies, machines] = ["checks", "machine"].map(|folder| sections(&source.join(folder)));
    let row = |entry: Advisory| format!("| `{}` | {} | {} |\n", entry.id, entry.title, entry.step);
    let pack: String = Advisories::built_in().entries.into_iter().map(row).collect();
    format!(
        "{MARK}\n\n## Policies\n{policies}\n## State machines\n{machines}\n## The built-in advisories\n\n\
         | Id | Finds | Suggested step |\n| --- | --- | --- |\n{pack}"
    )
}

#[test]
fn the_reference_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let file = root.join("../../docs/checks.md");
    let written = fs::read_to_string(&file).unwrap();
    let (introduction, _) = written.split_once(MARK).expect("the mark");
    let page = introduction.to_owned() + &reference(&root.join("src"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == page, "docs/checks.md is out of date: run this with UPDATE_DOCS=1");
}
