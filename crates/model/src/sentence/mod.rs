//! Documents described for people. Cards, findings, diffs and evidence all use these functions.
//!
//! They return [`Message`](messages::Message)s, which take the reader's language when shown. Only [`exported`] returns
//! text, for what programs receive.

mod catalog;
mod compile;
mod conditions;
pub mod exported;
mod fields;
pub mod machine;
mod names;
mod numbers;
mod policy;
mod refusal;
mod sections;
mod tables;
mod terms;
mod trace;
mod values;

pub use self::conditions::{TestWords, condition, field_label, label, predicate, term, test};
pub use self::fields::field_properties;
pub(crate) use self::fields::{FieldProperty, describe_field};
pub use self::names::{part, rule_name};
pub use self::numbers::{count, field_number, is_amount_name, number};
pub use self::policy::{guarantee, output, request, rule, then, then_in};
pub(crate) use self::policy::{rule_with_message, then_with_message};
pub use self::refusal::Refusal;
pub use self::sections::Section;
pub use self::tables::{definition, row, row_name, settings, table_name};
pub use self::trace::{LineTrace, ValueTrace, trace};
pub use self::values::{constant, date, field_value, full, literal, sent_value, value, window};
pub(crate) use self::values::{labelled, with_note};
pub use crate::meaning::text::{capitalised, clipped, default_label, split_words};
