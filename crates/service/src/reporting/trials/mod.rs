//! Trying a change on real requests without letting it decide them.

mod api;
mod backtest;
mod counting;
mod replay;
mod shadow;

pub use self::api::Trials;
pub use self::backtest::Backtests;
pub use self::shadow::{ShadowCache, ShadowEvaluator, ShadowRound};
