//! Authoring: drafts, review, publishing and canaries, and the fields and advisories that documents share.

mod advisories;
mod assessor;
mod canaries;
mod canary_hook;
mod comments;
mod content;
mod documents;
mod drafts;
mod fields;
mod looks;
mod publisher;
mod rebase;
mod reviews;
mod sample_request;
mod steps;
mod stored_assessment;
mod templates;

pub use self::advisories::AdvisoryPack;
pub use self::assessor::Assessor;
pub use self::canaries::Canaries;
pub use self::canary_hook::CanaryHook;
pub use self::documents::Documents;
pub use self::drafts::Drafts;
pub use self::fields::FieldCatalog;
pub use self::looks::Looks;
pub use self::publisher::Publisher;
pub use self::reviews::Reviews;
