//! Code generated from documents.
