//! Calculated fields: formulas, tables and items.
//!
//! A document writes a [`Term`], which compiles to a [`Formula`] and gives a [`Datum`]. An [`Evaluation`] holds the
//! values of one request, whether they were read or calculated, and works each out when it is first needed.

mod arithmetic;
mod build;
mod compile;
mod datum;
mod definitions;
mod evaluation;
mod formula;
mod function;
mod interpreter;
mod table;
mod term;
mod then;
mod time;
mod written;

pub use self::datum::{Cause, Datum, ValueType};
pub use self::definitions::{Definitions, SharedDefinitions};
pub use self::evaluation::{Evaluate, Evaluation, RowSearch};
pub use self::formula::{CompiledRow, CompiledTable, Formula, NoValue, Origin, TableId, ThenFormulas};
pub use self::function::{Function, Signature};
pub use self::table::{Row, Settings, Table, TableMatch};
pub use self::term::{Take, Term};
pub use self::then::{MessagePiece, message_pieces};
pub use self::time::TimeUnit;
