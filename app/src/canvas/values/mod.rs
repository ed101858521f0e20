//! Inputs for the values of conditions and requests. Each reports `None` while it is empty. While it holds text that
//! cannot be read, it reports the value that it began with, and its form cannot be submitted.

mod items;
mod many;
mod operand;
mod row;
mod scalar;
mod validity;
mod window;

pub use many::ManyInput;
pub use operand::OperandInput;
pub use row::value_row;
pub use scalar::ScalarInput;
