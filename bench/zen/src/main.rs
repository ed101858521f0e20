//! `zen-bench REQUESTS MODEL` times GoRules ZEN on one decision, JSON in and out.

#[path = "../../timing.rs"]
mod timing;

use std::error::Error;
use std::{env, fs};

use zen_engine::Decision;
use zen_engine::model::GraphContent;

fn main() -> Result<(), Box<dyn Error>> {
    let files = env::args().skip(1).map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let [requests, model] = &files[..] else { return Err("usage: zen-bench REQUESTS MODEL".into()) };
    let mut decision = Decision::from(serde_json::from_str::<GraphContent>(model)?);
    // This builds ZEN's own index and bytecode.
    decision.compile();
    timing::report(requests, |request| {
        let request = serde_json::from_str(request).expect("a request is JSON");
        let response = futures_executor::block_on(decision.evaluate(request)).expect("ZEN decides");
        serde_json::to_string(&response.result).expect("an answer is JSON")
    });
    Ok(())
}
