//! Accounts, changes, publishing and the decision log: all SQL and all permission checks.
