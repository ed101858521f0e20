//! One module for each page. The editor and import have folders of their own.

mod not_found;
mod policies;
mod status;

pub use not_found::NotFound;
pub use policies::PoliciesPage;
