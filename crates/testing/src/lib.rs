//! What the tests of several crates share: policies written in short, and seeded random policies and requests.

mod calculations;
mod documents;
mod random;
mod samples;

use std::path::Path;
use std::process::Command;

pub use calculations::Calculations;
pub use documents::{arrow, catalog, catalog_document, document, draft, draft_machine, machine, policy, rule, test};
pub use random::Random;
pub use samples::AWKWARD;

/// What `program` prints. It has to succeed.
pub fn tool(program: &str, arguments: &[&str], folder: impl AsRef<Path>) -> String {
    let done =
        Command::new(program).args(arguments).current_dir(folder).env("REGAL_DISABLE_VERSION_CHECK", "1").output();
    let done = done.unwrap_or_else(|error| {
        panic!("these tests need `{program}` on the PATH ({error}). Install it with: micromamba install {program}")
    });
    let [out, errors] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(done.status.success(), "{program} {arguments:?} failed:\n{out:.6000}{errors:.6000}");
    out.into_owned()
}
