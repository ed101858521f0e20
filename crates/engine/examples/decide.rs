//! `decide REQUESTS POLICY...` times one decision, JSON in and out. `bench/run.py` calls it.

#[path = "../../../bench/timing.rs"]
mod timing;

use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result};
use canvas_engine::{LiveSet, Program};
use jiff::Timestamp;
use model::{Clock, Document, request};

fn main() -> Result<()> {
    let mut files = env::args().skip(1).map(fs::read_to_string);
    let requests = files.next().context("usage: decide REQUESTS POLICY...")??;
    let programs = files.map(|text| {
        let policy = Document::from_json(text?.as_bytes())?.compile_policy().context("a machine is no policy")??;
        Ok(Arc::new(Program::compile(policy.into())?))
    });
    let live = LiveSet::new(programs.collect::<Result<_>>()?);
    timing::report(&requests, |request| {
        let request = request::parse(request.as_bytes()).expect("a request is usable");
        serde_json::to_string(&live.answer(&request, Clock::Fixed(Timestamp::now()))).expect("an answer is JSON")
    });
    Ok(())
}
