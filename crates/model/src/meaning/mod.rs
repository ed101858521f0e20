//! What documents mean: their types, validation, the reference evaluator and the machine runtime.
//!
//! Nothing here describes a document or depends on a reader's language. Problems and the names of enum values are
//! [`Message`](messages::Message)s, which have no words until they are shown.

mod accepted;
mod calculation;
pub mod catalog;
mod comparison;
mod compiled;
mod condition;
mod decision;
mod document;
mod evaluate;
mod expr;
mod field;
mod field_type;
mod fraction;
mod ip;
pub mod json;
mod key;
pub mod limits;
pub mod machine;
mod op;
mod oversized;
mod policy;
mod problem;
mod rate_limit;
mod reading;
pub mod request;
#[cfg(feature = "schema")]
mod schema;
pub(crate) mod text;
mod value;
mod vocabulary;
mod window;

pub use self::accepted::{AcceptedWarning, WarningKey};
pub use self::calculation::{
    Cause, CompiledRow, CompiledTable, Datum, Definitions, Evaluate, Evaluation, Formula, Function, MessagePiece,
    NoValue, Origin, Row, RowSearch, Settings, SharedDefinitions, Signature, Table, TableId, TableMatch, Take, Term,
    ThenFormulas, TimeUnit, ValueType, message_pieces,
};
pub use self::catalog::Catalog;
pub use self::comparison::Comparison;
pub use self::compiled::{CompiledGuarantee, CompiledPolicy, CompiledRule, CompiledThen};
pub use self::condition::{Condition, Lists, Operand, Test};
pub use self::decision::{Answer, Decision, Outcome, Outputs, Reason};
pub use self::document::{Document, DocumentError, Kind};
pub use self::evaluate::{Match, answer, decide, limiting};
pub use self::expr::{Expr, IpRanges, Items, Position, Predicate, Truth, Values};
pub use self::field::{Field, NumberFormat, Order};
pub use self::field_type::FieldType;
pub use self::fraction::{Fraction, Rounding};
pub use self::key::Key;
pub use self::machine::{CompiledMachine, Machine};
pub use self::op::{Op, OperandShape};
pub use self::policy::{Guarantee, Policy, Rule, TestCase, Then};
pub use self::problem::{Invalid, Part, Problem};
pub use self::rate_limit::RateLimit;
pub use self::reading::{Clock, CompiledField, FieldId, ReadFields, Reading, Readings};
pub use self::request::{NOW, Request};
#[cfg(feature = "schema")]
pub use self::schema::Time;
pub use self::value::{Number, Scalar, fold_case, parse_date, parse_instant};
pub use self::vocabulary::Vocabulary;
pub use self::window::{Day, Window, WindowSpec, zone_names};
