//! Which of this machine's addresses to give to others.

use std::net::{Ipv4Addr, SocketAddr};

/// Prefixes of the interfaces of containers and virtual machines, which no other machine reaches.
const PRIVATE_BRIDGES: [&str; 9] =
    ["docker", "br-", "podman", "cni", "lxc", "lxd", "virbr", "vmnet", "vEthernet"];

/// For "all interfaces", this machine's address on its network, which is what others need.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        // Only Linux has this file.
        let routes = std::fs::read_to_string("/proc/net/route").unwrap_or_default();
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let usable = interfaces.filter(|it| it.ip().is_ipv4() && !it.is_link_local());
        let best =
            usable.min_by_key(|it| (it.is_loopback(), rank(&it.name, it.is_oper_up(), &routes)));
        address.set_ip(best.map_or(Ipv4Addr::LOCALHOST.into(), |it| it.ip()));
    }
    address
}

/// The lowest is the best.
fn rank(interface: &str, is_up: bool, routes: &str) -> (u64, bool, bool) {
    let metrics =
        routes.lines().filter_map(|route| match route.split_whitespace().collect::<Vec<_>>()[..] {
            [name, "00000000", _, _, _, _, metric, "00000000", ..] if name == interface => {
                metric.parse().ok()
            }
            _ => None,
        });
    let is_bridge = PRIVATE_BRIDGES.iter().any(|start| interface.starts_with(start));
    (metrics.min().unwrap_or(u64::MAX), !is_up, is_bridge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheapest_default_route_wins_and_a_container_bridge_loses() {
        let best = |routes| {
            ["docker0", "eth1", "wlan0", "eth0"].into_iter().min_by_key(|it| rank(it, true, routes))
        };
        let routes = "Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask\tMTU\n\
                      docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\n\
                      eth1\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\n\
                      wlan0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\n\
                      eth0\t00000000\t0100A8C0\t0003\t0\t0\t100\t00000000\t0\n";
        assert_eq!([best(routes), best("")], [Some("eth0"), Some("eth1")]);
    }
}
