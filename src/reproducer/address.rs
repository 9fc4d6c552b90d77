//! Tells whether the readers of a report can reach the page that its link opens.

use std::net::IpAddr;

/// Names that end so are not on the internet.
const PRIVATE_DOMAINS: [&str; 8] =
    ["localhost", "localdomain", "local", "internal", "lan", "home", "arpa", "test"];

/// Whether a link opens only on its author's machine or network.
pub fn is_local(link: &str) -> bool {
    let Some(host) = web_host(link) else { return true };
    match host.parse().map(|address: IpAddr| address.to_canonical()) {
        Ok(IpAddr::V4(address)) => {
            address.is_loopback()
                || address.is_unspecified()
                || address.is_private()
                || address.is_link_local()
        }
        Ok(IpAddr::V6(address)) => {
            address.is_loopback()
                || address.is_unspecified()
                || address.is_unique_local()
                || address.is_unicast_link_local()
        }
        // A name without a dot is local. One that ends in a number is a short address, such as `127.1`.
        Err(_) => host.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, domain)| {
            PRIVATE_DOMAINS.contains(&domain) || domain.parse::<u32>().is_ok()
        }),
    }
}

/// In lower case. A file or a relative address has none.
fn web_host(link: &str) -> Option<String> {
    let address = link.split(['#', '?']).next()?.trim().to_ascii_lowercase();
    let rest = address.strip_prefix("http://").or(address.strip_prefix("https://"))?;
    let with_port = rest.split('/').next()?.rsplit('@').next()?;
    let host = match with_port.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next(),
        None => with_port.split(':').next(),
    };
    host.map(String::from)
}
