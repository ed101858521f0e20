//! The solver, the checks and the diff of decisions.
