//! Holds the engine, and the exported bundle in regorus and in OPA, to the reference evaluator's answers.
#![cfg(test)]

mod calculated;
mod catalog;
mod evaluators;
mod export_check;
mod index;
mod limits;
mod lint;
mod live;
mod random;
mod terms;
mod values;
