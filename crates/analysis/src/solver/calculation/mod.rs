//! What calculated fields are made of, for the solver.
//!
//! A calculated field is a variable with classes, like a path of the request, so questions about it look like any
//! others. Behind it stands a sum of [unknowns](unknowns), each with the facts that are known of it. Texts, lists and
//! other values that are not numbers take part as numbers too, by codes.
//!
//! Every real request satisfies all those facts, so a search without a solution is a proof. A solution counts only
//! once the reference evaluator has confirmed a request that was made from it.

mod choices;
mod declarations;
mod divisions;
mod encoder;
mod fields;
mod formulas;
mod functions;
mod items;
mod lemmas;
mod measure;
mod membership;
mod membership_vars;
mod numbers;
mod output_table;
mod outputs;
mod sampling;
mod scale;
mod selectors;
mod store;
mod tables;
mod terms;
mod theory;
mod unknowns;
mod witness;

pub use self::declarations::Declarations;
pub use self::lemmas::Patience;
pub use self::measure::{limits, measure, scalar_at};
pub use self::membership::NO_ADDRESS;
pub use self::outputs::{REJECTED, Verdict};
pub use self::scale::Scale;
pub use self::store::{Calculations, Query, Role};
pub use self::theory::Theory;
pub use self::witness::Draft;
