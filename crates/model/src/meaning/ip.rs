//! IP addresses and ranges of them. An IPv4 address is the same as its IPv6 form `::ffff:a.b.c.d`.

use std::net::IpAddr;

/// The address in `text`, which has no prefix length, port or zone.
pub(super) fn address(text: &str) -> Option<u128> {
    Some(match text.parse().ok()? {
        IpAddr::V4(address) => address.to_ipv6_mapped().into(),
        IpAddr::V6(address) => address.into(),
    })
}

/// The first and the last address of a range such as `10.0.0.0/8`, or of a single address.
pub(super) fn span(text: &str) -> Option<(u128, u128)> {
    let Some((start, length)) = text.split_once('/') else { return address(text).map(|only| (only, only)) };
    let length = length.parse::<u32>().ok().filter(|parsed| parsed.to_string() == length)?;
    let host_bits = if start.contains(':') { 128u32 } else { 32 }.checked_sub(length)?;
    let hosts = u128::MAX.checked_shr(128 - host_bits).unwrap_or(0);
    address(start).map(|start| (start & !hosts, start | hosts))
}

/// The same addresses as spans that are sorted and do not overlap.
pub(super) fn merged(mut spans: Vec<(u128, u128)>) -> Vec<(u128, u128)> {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let overlaps = next.0 <= kept.1;
        if overlaps {
            kept.1 = kept.1.max(next.1);
        }
        overlaps
    });
    spans
}
