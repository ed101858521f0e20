//! The records that the service hands to its callers.
