//! Which addresses a template or a callback may make this process connect to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The IPv4 blocks that IANA lists as not globally reachable, with multicast, as first address and prefix length.
const INNER_V4: [([u8; 4], u32); 15] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    // Looks public, but inside Azure it is the host that runs the machine.
    ([168, 63, 129, 16], 32),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !INNER_V4.iter().any(|&(first, prefix)| (address.to_bits() ^ u32::from_be_bytes(first)) >> (32 - prefix) == 0)
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
        }
        // Protocol assignments such as Teredo, and the blocks for documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

pub fn parse_url(typed: &str) -> Result<Url, Diagnostic> {
    Url::parse(typed.trim()).map_err(|error| {
        Diagnostic::new(Code::UrlInvalid, format!("{} is not a web address: {error}.", quoted(typed)))
            .hint("Copy the whole address, from https:// on.")
    })
}

/// Whether `fetch.allow_hosts` names the URL's host, alone or with its port.
pub fn is_allowed(url: &Url, allow_hosts: &[String]) -> bool {
    let host = url.host_str().unwrap_or_default();
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    let spellings = [host, host.trim_matches(['[', ']']), &with_port];
    allow_hosts.iter().any(|allowed| spellings.iter().any(|spelling| allowed.eq_ignore_ascii_case(spelling)))
}

/// Whether the URL's host is a name below `domain`.
pub fn is_below(url: &Url, domain: &str) -> bool {
    let name = url.domain().filter(|_| !domain.is_empty() && matches!(url.scheme(), "http" | "https"));
    name.is_some_and(|name| name.ends_with(&format!(".{}", domain.to_ascii_lowercase())))
}

/// Whether the host is written as an address that is not public. No resolver is asked about such a host.
pub fn is_inner_literal(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => !is_public_v4(address),
        Some(Host::Ipv6(address)) => !is_public_v6(address),
        _ => false,
    }
}

pub fn blocked(url: &Url) -> Diagnostic {
    let host = url.host_str().unwrap_or_default();
    Diagnostic::new(Code::FetchBlocked, format!("{host} is not a public address, so nothing is sent to it."))
        .hint(format!("If it is yours to use, add \"{host}\" to fetch.allow_hosts in the settings."))
}

#[derive(Debug, thiserror::Error)]
pub enum ResolveError {
    #[error("the name has no public address")]
    NotPublic,
    #[error("no host of that name was found")]
    Unknown,
}

/// Gives the connection only public addresses, so a name cannot point elsewhere between a check and its use.
pub struct PublicResolver;

impl Resolve for PublicResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await.map_err(|_| ResolveError::Unknown)?;
            let public: Vec<SocketAddr> = found.filter(|socket| is_public(socket.ip())).collect();
            if public.is_empty() {
                return Err(ResolveError::NotPublic.into());
            }
            Ok(Box::new(public.into_iter()) as Addrs)
        })
    }
}

/// These tests only classify text. They open no connection and look up no name.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_and_special_addresses_are_not_public() {
        let inner = "0.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 169.254.1.1 172.16.0.0 172.31.255.255 \
            192.0.0.8 192.168.1.1 198.19.255.255 203.0.113.7 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fc00::1 \
            fd12::1 fe80::1 ff02::1 2001::1 2001:db8::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:c0a8:101::";
        for address in inner.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn the_neighbours_of_those_blocks_are_public() {
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 128.0.0.0 172.15.255.255 172.32.0.0 \
            192.169.0.0 198.20.0.0 223.255.255.255 2001:200::1 2a00::1 ::ffff:11.0.0.1 64:ff9b::b00:1 2002:b00:1::";
        for address in public.split_whitespace() {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn every_spelling_of_a_literal_address_is_recognised() {
        for host in ["127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "127.0.0.1.", "a@127.0.0.1", "[::ffff:7f00:1]"]
        {
            assert!(is_inner_literal(&parse_url(&format!("http://{host}/")).unwrap()), "{host}");
        }
    }

    #[test]
    fn an_allowed_host_is_matched_whole_and_with_its_port_if_it_has_one() {
        let hosts = ["Art.test", "nas.test:8000", "::1"].map(String::from);
        let allowed = |url| is_allowed(&parse_url(url).unwrap(), &hosts);
        assert_eq!(["https://art.test:9/", "http://nas.test:8000/", "http://[::1]/"].map(allowed), [true; 3]);
        assert_eq!(["http://nas.test/", "http://x.art.test/", "http://art.test@b.test/"].map(allowed), [false; 3]);
    }
}
