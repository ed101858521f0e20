//! The largest input that is accepted. Everything within these limits works.

pub const REQUEST_BYTES: usize = 1 << 20;
pub const REQUEST_LEVELS: usize = 30;
/// Candidates or plan steps in one request.
pub const REQUEST_ACTIONS: usize = 100;
pub const DOCUMENT_BYTES: usize = 32 << 20;
/// Leaves room for the deepest condition and the deepest test request.
pub const DOCUMENT_LEVELS: usize = 64;
/// Also the states, and the transitions, of one machine.
pub const RULES: usize = 20_000;
/// Entries in all of a document's named lists together, and in any one array.
pub const LIST_ENTRIES: usize = 1_000_000;
/// Names in a field's path.
pub const PATH_KEYS: usize = 100;
/// Groups around one test.
pub const CONDITION_LEVELS: usize = 16;
/// Actions in the catalog.
pub const ACTIONS: usize = 1_000;
/// The period of a rate limit.
pub const PERIOD_SECONDS: u32 = 366 * 86_400;
