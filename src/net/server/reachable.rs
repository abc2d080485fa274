//! Which of this machine's addresses to give to others.

use std::net::{Ipv4Addr, SocketAddr};

/// Parts of the names of interfaces for containers and virtual machines, which no other machine
/// reaches. Windows has whole phrases for names, such as "VMware Network Adapter VMnet8".
const PRIVATE_BRIDGES: [&str; 12] = [
    "docker",
    "br-",
    "podman",
    "cni",
    "lxc",
    "lxd",
    "virbr",
    "vmnet",
    "vboxnet",
    "virtualbox",
    "vethernet",
    "loopback",
];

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
    let is_bridge = PRIVATE_BRIDGES.iter().any(|part| interface.to_lowercase().contains(part));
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

    #[test]
    fn a_virtual_adapter_of_windows_loses() {
        for name in
            ["vEthernet (WSL)", "VMware Network Adapter VMnet8", "VirtualBox Host-Only Network"]
        {
            assert!(
                ["Wi-Fi", "Ethernet 2"].iter().all(|it| rank(it, true, "") < rank(name, true, ""))
            );
        }
    }
}
