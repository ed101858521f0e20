//! One change, as its reviewer sees it.

mod actions;
mod approvals;
mod canary;
mod context;
mod fixes;
mod last_look;
mod notices;
mod page;
mod publish;
mod shadow;

pub use self::page::ReviewPage;
