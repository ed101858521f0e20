//! Instants that show every way in which weekly windows can coincide.
//!
//! While no zone changes its offset, the windows repeat every week and change only at their own ends. So it is enough
//! to look at those ends for one week under each combination of offsets that history has.

use std::collections::BTreeSet;

use jiff::Timestamp;
use model::Window;

use super::ordered::{DAY, HOUR, MINUTE, SECOND, nearest, timeline};
use crate::solver::Unsettled;

const WEEK: i128 = 7 * DAY;

/// The most times that a window may be laid against an instant.
const LOOKS: usize = 20_000_000;

/// In nanoseconds, from each stretch between the ascending `points`. Those nearest to `now` come first.
pub fn moments(windows: &[&Window], points: &[i128], now: Timestamp) -> Result<Vec<i128>, Unsettled> {
    let mut moments = Vec::new();
    for (low, high) in timeline(points) {
        let Some(near) = nearest(low, high, now.as_nanosecond(), &[HOUR, 1]) else { continue };
        let mut seen = BTreeSet::new();
        let week_before = (near - WEEK).max(low + 1);
        for (mut start, end) in [(near, high), (week_before, near), (low + 1, week_before)] {
            while start < end {
                let instant = Timestamp::from_nanosecond(start).map_err(|_| Unsettled)?;
                let changes = windows.iter().filter_map(|window| window.zone.following(instant).next());
                let next = changes.map(|change| change.timestamp().as_nanosecond()).fold(end, i128::min);
                let offsets: Vec<_> = windows.iter().map(|window| window.zone.to_offset(instant).seconds()).collect();
                if !seen.contains(&offsets) {
                    moments.extend(ends(windows, &offsets, start, next.min(start + WEEK)));
                    if next >= start + WEEK {
                        seen.insert(offsets);
                    }
                }
                if moments.len() * windows.len() > LOOKS {
                    return Err(Unsettled);
                }
                start = next;
            }
        }
    }
    Ok(moments)
}

/// `start`, and each instant within a week and before `stop` at which one of the windows may open or close.
fn ends(windows: &[&Window], offsets: &[i32], start: i128, stop: i128) -> BTreeSet<i128> {
    let daily = windows.iter().zip(offsets).flat_map(|(window, &offset)| {
        [window.from, window.to].map(|minute| i128::from(minute) * MINUTE - i128::from(offset) * SECOND)
    });
    let ends = daily.flat_map(|time| (0..7).map(move |day| start + (time - start).rem_euclid(DAY) + day * DAY));
    ends.filter(|&end| end < stop).chain([start]).collect()
}
