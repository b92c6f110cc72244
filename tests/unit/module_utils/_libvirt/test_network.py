import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._libvirt.network import Network

NAT = Network.of("nat", "", "10.214.0.0/24")
LINKS = [
    {"ifname": "eth0"},
    {"ifname": "bond0", "linkinfo": {"info_kind": "bond"}},
    {"ifname": "br0", "linkinfo": {"info_kind": "bridge"}},
]


def test_every_address_but_the_hosts_is_reserved():
    xml = Network.of("routed", "", "192.168.7.8/29").definition()
    assert xml.find("ip").attrib == {"address": "192.168.7.9", "prefix": "29"}
    reserved = [(host.get("ip"), host.get("mac")) for host in xml.iterfind("ip/dhcp/host")]
    assert reserved == [(f"192.168.7.{n}", f"52:54:00:a8:07:0{digit}") for n, digit in enumerate("abcde", start=10)]


@pytest.mark.parametrize(
    ("subnet", "cause"),
    [
        ("10.214.0.0/16", "is a /16"),
        ("10.214.0.0/30", "is a /30"),
        ("10.214.0.0", "is a /32"),
        ("10.214.0.1/24", "host bits"),
        ("fd00::/120", "IPv4 subnet"),
        ("", "IPv4 subnet"),
        ("127.0.0.0/24", "not for hosts"),
        ("0.0.0.0/24", "not for hosts"),
    ],
)
def test_bad_subnet_is_refused(subnet, cause):
    with pytest.raises(HostError, match=cause):
        Network.of("nat", "", subnet)


@pytest.mark.parametrize("name", ["", "br+", "br0 -j DROP", "-br", "b" * 16, "br0\n", "layercost0"])
def test_bad_bridge_name_is_refused(name):
    with pytest.raises(HostError, match="host_kvm_bridge must name"):
        Network.of("bridge", name, "")


@pytest.mark.parametrize(("name", "cause"), [("br1", "does not exist"), ("bond0", "is not a bridge")])
def test_missing_bridge_is_refused_with_those_that_exist(name, cause):
    Network.of("bridge", "br0", "").check_bridge(LINKS)
    with pytest.raises(HostError, match=rf"{name}, which {cause}.*bridges: br0\.$"):
        Network.of("bridge", name, "").check_bridge(LINKS)


@pytest.mark.parametrize("taken", ["10.0.0.0/8", "10.214.0.0/24", "10.214.0.128/25", "10.214.0.7"])
def test_overlapping_route_is_refused(taken):
    harmless = [
        {"dst": "default", "dev": "eth0"},
        {"dst": "0.0.0.0/1", "dev": "tun0"},
        {"dst": "10.214.1.0/24", "dev": "eth0"},
        {"dst": "10.214.0.0/25", "dev": "layercost0"},
    ]
    NAT.check_routes(harmless)
    with pytest.raises(HostError, match=rf"route to {taken}.*\(wg0\)"):
        NAT.check_routes([*harmless, {"dst": taken, "dev": "wg0"}])
