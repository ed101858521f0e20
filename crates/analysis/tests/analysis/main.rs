//! The analysis, compared with brute force and with the sentences that people should read.

mod advisories;
mod calculated;
mod calculated_properties;
mod change;
mod checks;
mod examples;
mod explanation;
mod helpers;
mod languages;
mod lowering;
mod maker;
mod manual;
mod oracle;
mod properties;
mod quiet;
mod rate_limits;
mod requests;
mod review;
mod rows;
mod scale;
mod scoped;
mod sentences;
mod short;
