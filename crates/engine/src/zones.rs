//! Wall clocks for `during`. The tables behind regorus's own end daylight saving time in 2099, and a date-time may lie
//! as late as 2200.

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regorus::{Engine, Value};

/// Replaces the built-ins that take `[nanoseconds, zone]`.
pub fn install(engine: &mut Engine) -> Result<()> {
    let clock = |arguments: Vec<Value>| {
        let wall = wall_time(&arguments[0])?;
        Ok([wall.hour(), wall.minute(), wall.second()].map(|part| Value::from(i64::from(part))).to_vec().into())
    };
    let weekday = |arguments: Vec<Value>| Ok(wall_time(&arguments[0])?.strftime("%A").to_string().into());
    engine.add_extension("time.clock".into(), 1, Box::new(clock))?;
    engine.add_extension("time.weekday".into(), 1, Box::new(weekday))
}

fn wall_time(moment: &Value) -> Result<DateTime> {
    let instant = Timestamp::from_nanosecond(moment[0].as_i128()?)?;
    Ok(TimeZone::get(moment[1].as_string()?)?.to_datetime(instant))
}
