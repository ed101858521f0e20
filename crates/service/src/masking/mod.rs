//! Sensitive fields. Their values leave the service for reviewers only.

mod answers;
mod derived;
mod fields;
mod mask;
mod spelling;

pub use self::answers::AnswerMasker;
pub use self::derived::PolicyMask;
pub use self::fields::SensitiveFields;
pub use self::mask::{Mask, MaskedValues};
