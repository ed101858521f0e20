//! Why a call failed.

use analysis::Finding;
use model::{Invalid, Problem};
use serde::{Deserialize, Serialize};
use server_fn::codec::JsonEncoding;
use server_fn::error::{FromServerFnError, ServerFnErrorErr};

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

/// Each prints as a sentence for people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum ApiError {
    #[error("You are not signed in. Sign in, or send a valid API token.")]
    SignedOut,
    #[error("That name and password do not match an account that can sign in.")]
    WrongPassword,
    #[error("Too many attempts. Try again in {seconds} seconds.")]
    Throttled { seconds: u64 },
    #[error("{message}")]
    Forbidden { message: String },
    #[error("{message}")]
    NotFound { message: String },
    /// The call does not fit the present state, often because somebody else was quicker.
    #[error("{message}")]
    Conflict { message: String },
    /// The call could not be read at all.
    #[error("{message}")]
    Malformed { message: String },
    #[error("{message}")]
    TooLarge { message: String },
    /// `problems` is empty unless the fault is in a document or a field.
    #[error("{message}")]
    Invalid { message: String, problems: Vec<Problem> },
    /// The checks found something that must not go live.
    #[error("The checks block this. {}", findings.first().map_or("", |finding| &finding.message))]
    Blocked { findings: Vec<Finding> },
    #[error("The server could not finish this. Try again; if it goes on, the server's log has the cause.")]
    Unavailable,
    /// Nothing was done, so the same call can be sent again.
    #[error("The server is too busy. Try again in a moment.")]
    Busy,
    /// No usable answer arrived, so the call may or may not have taken effect. Only the browser makes this.
    #[error("The server cannot be reached. Check your connection and try again.")]
    Offline,
}

impl ApiError {
    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::Forbidden { message: message.into() }
    }

    pub fn not_found(what: impl std::fmt::Display) -> Self {
        Self::NotFound { message: format!("There is no {what}.") }
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::Conflict { message: message.into() }
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::Malformed { message: cause.to_string() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid { message: message.into(), problems: Vec::new() }
    }
}

impl From<Invalid> for ApiError {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid { message: invalid.to_string(), problems: invalid.0 }
    }
}

impl FromServerFnError for ApiError {
    type Encoder = JsonEncoding;

    /// On the server this is about a call's arguments. In the browser it is about the way there or back: a lost
    /// connection, or a proxy's error page in place of our answer.
    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            _ if cfg!(target_arch = "wasm32") => Self::Offline,
            ServerFnErrorErr::Deserialization(cause) => Self::malformed(cause),
            _ => Self::Unavailable,
        }
    }
}
