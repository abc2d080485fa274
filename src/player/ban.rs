//! Who is kept out: a name, or a range of addresses.

use std::collections::BTreeSet;
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use ipnet::{IpNet, Ipv4Net};

use crate::player::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ban {
    Name(Name),
    Network(IpNet),
}

impl Ban {
    /// Reads back what [`Display`](fmt::Display) wrote. No name has a slash in it.
    pub fn stored(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Name(Name::stored(text)), Self::Network)
    }
}

impl FromStr for Ban {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)) {
            Ok(network) => Ok(Self::Network(canonical(network.trunc()))),
            Err(_) => Name::parse(text).map(Self::Name).map_err(
                |_| "give a name, an address such as 192.0.2.7, or a range such as 192.0.2.0/24",
            ),
        }
    }
}

/// A server on both protocols logs an IPv4 client as `::ffff:a.b.c.d`.
fn canonical(network: IpNet) -> IpNet {
    match (network.addr().to_canonical(), network) {
        (IpAddr::V4(address), IpNet::V6(mapped)) => {
            Ipv4Net::new(address, mapped.prefix_len().saturating_sub(96)).map_or(network, IpNet::V4)
        }
        _ => network,
    }
}

/// One spelling for each ban, however it was typed.
impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.key().fmt(f),
            Self::Network(network) => network.fmt(f),
        }
    }
}

#[derive(Debug, Default)]
pub struct Bans {
    names: BTreeSet<Name>,
    networks: Vec<IpNet>,
}

impl Bans {
    pub fn cover_name(&self, name: &Name) -> bool {
        self.names.contains(name)
    }

    pub fn cover_address(&self, address: IpAddr) -> bool {
        self.networks.iter().any(|network| network.contains(&address.to_canonical()))
    }
}

impl From<Vec<Ban>> for Bans {
    fn from(list: Vec<Ban>) -> Self {
        let mut bans = Self::default();
        for ban in list {
            match ban {
                Ban::Name(name) => drop(bans.names.insert(name)),
                Ban::Network(network) => bans.networks.push(network),
            }
        }
        bans
    }
}
