//! How both engines are timed in process, so that neither is timed in a kinder way.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Prints the answer to each line of `requests`, and then the microseconds that one takes in the quickest pass.
pub fn report(requests: &str, mut decide: impl FnMut(&str) -> String) {
    let requests: Vec<_> = requests.lines().collect();
    requests.iter().for_each(|request| println!("{}", decide(request)));
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_secs(1) {
        let pass = Instant::now();
        requests.iter().for_each(|request| drop(black_box(decide(request))));
        best = best.min(pass.elapsed());
    }
    println!("{}", best.as_secs_f64() * 1e6 / requests.len() as f64);
}
