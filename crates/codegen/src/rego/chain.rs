//! First-match as an `else` chain, for a policy's rules and for a table's rows.

use super::syntax;

/// OPA's compile time grows with the square of a chain's length, so a longer one is cut into several.
pub const MAX_CHAIN: usize = 200;

/// What a link is defined as: the chain's `name` for the first, and `else` after that.
pub fn links(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(std::iter::repeat("else"))
}

/// Cuts a long chain. A hash of its id decides whether a link starts a run, so inserting one moves no other run.
pub fn runs<T>(all: &[T], id: impl Fn(&T) -> &str) -> Vec<&[T]> {
    let continues = |link: &T| !syntax::hash(id(link)).is_multiple_of(61);
    all.chunk_by(|_, next| continues(next)).flat_map(|run| run.chunks(MAX_CHAIN)).collect()
}

/// A link that gives what the chain `run` gives, if that gives anything.
pub fn link_to(link: &str, run: &str) -> String {
    syntax::rule(&format!("{link} := taken"), &[format!("taken := {run}")])
}
