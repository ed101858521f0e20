//! The largest input that is accepted. Everything within these limits works.

pub const REQUEST_BYTES: usize = 1 << 20;
pub const REQUEST_LEVELS: usize = 30;
/// Candidates or plan steps in one request.
pub const REQUEST_ACTIONS: usize = 100;
pub const DOCUMENT_BYTES: usize = 32 << 20;
/// Leaves room for the deepest condition inside the deepest term.
pub const DOCUMENT_LEVELS: usize = 112;
/// One value on its own, such as an output or an uploaded decision.
pub const VALUE_LEVELS: usize = 64;
/// Values of any kind in one document. Once it is read, each takes far more memory than its text.
pub const JSON_VALUES: usize = 5_000_000;
/// Those of them that are objects, which take ten times as much again.
pub const JSON_OBJECTS: usize = 1_000_000;
/// Those in outputs and tests, which stay in that costly form for as long as the document is in memory.
pub const KEPT_OBJECTS: usize = 250_000;
/// With the rows of its tables. Also the states, and the transitions, of one machine.
pub const RULES: usize = 20_000;
/// Entries in all of a document's named lists together, and in any one array.
pub const LIST_ENTRIES: usize = 1_000_000;
/// Names in a field's path.
pub const PATH_KEYS: usize = 100;
/// Groups around one test.
pub const CONDITION_LEVELS: usize = 16;
/// The outputs of one rule, as JSON without spaces. A plan repeats them, and the message, for each of its steps.
pub const OUTPUT_BYTES: usize = 16 << 10;
/// Counting the object that holds the outputs.
pub const OUTPUT_LEVELS: usize = 30;
pub const MESSAGE_CHARS: usize = 4_000;
/// A rule's id or a field's path, which answers repeat too.
pub const ID_CHARS: usize = 1_000;
/// Actions in the catalog.
pub const ACTIONS: usize = 1_000;
/// The period of a rate limit.
pub const PERIOD_SECONDS: u32 = 366 * 86_400;
/// Terms around another.
pub const TERM_LEVELS: usize = 32;
/// In the numerator or the denominator of a calculated number.
pub const FRACTION_DIGITS: usize = 1_000;
/// Of a power, in either direction.
pub const EXPONENT: u64 = 1_200;
/// To round to, in either direction.
pub const DECIMALS: u8 = 12;
/// Terms, tests and items that working out one field may visit. A long value counts as several.
pub const CALCULATION_STEPS: usize = 10_000_000;
/// One calculated text or list, and the calculated outputs of one decision together.
pub const VALUE_BYTES: usize = 2 << 20;
