//! Ranges of IP addresses, in the one spelling that `addresses.rego` looks up.

use std::net::Ipv6Addr;

use model::{IpRanges, Scalar, Values};

/// The first address of `::ffff:0:0/96`, where the IPv4 addresses lie.
const FIRST_IPV4: u128 = 0xffff << 32;

pub fn networks(ranges: &IpRanges) -> Values {
    // An IPv4 address is only looked up among IPv4 networks, even where a wider range holds it.
    let all_ipv4 = ranges.spans.iter().any(|&(first, last)| first < FIRST_IPV4 && FIRST_IPV4 < last);
    let networks = ranges.spans.iter().map(|&span| network(span)).chain(all_ipv4.then(|| "0.0.0.0/0".into()));
    Values { list: None, items: networks.map(Scalar::Text).collect() }
}

/// Two networks overlap only if one holds the other, so each merged span is still a network.
fn network((first, last): (u128, u128)) -> String {
    let length = (first ^ last).leading_zeros();
    let first = Ipv6Addr::from(first);
    match first.to_ipv4_mapped().zip(length.checked_sub(96)) {
        Some((address, length)) => format!("{address}/{length}"),
        None => format!("{}/{length}", first.segments().map(|group| format!("{group:x}")).join(":")),
    }
}
