//! The expressions of DMN and GoRules. Both languages are read into one tree.

mod parser;
mod scanner;
mod tree;

pub use self::parser::Parser;
pub use self::scanner::{Language, Names};
pub use self::tree::{Arithmetic, DecisionTable, Expr, Function, HitPolicy, OutputColumn, Parameter, TableRow};
