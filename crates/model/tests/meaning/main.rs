//! What documents and requests mean: validation, readings and the reference evaluator.
#![cfg(test)]

mod calculated_documents;
mod calculating;
mod catalog;
mod deciding;
mod json;
mod layers;
mod operators;
mod readings;
mod sentences;
mod validation;
