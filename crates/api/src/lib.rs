//! Server functions: how the pages call the service.
