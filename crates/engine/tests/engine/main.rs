//! Holds the engine, and the exported bundle in regorus and in OPA, to the reference evaluator's answers.
#![cfg(test)]

mod catalog;
mod index;
mod limits;
mod lint;
mod live;
mod peers;
mod random;
mod values;
