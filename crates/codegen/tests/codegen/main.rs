//! How generated code reads. The engine's tests run it.
#![cfg(test)]

mod rego;
