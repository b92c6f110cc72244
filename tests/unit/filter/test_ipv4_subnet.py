import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.layercost.lab.plugins.filter.ipv4_subnet import ipv4_subnet


@pytest.mark.parametrize(
    ("address", "gateway", "subnet"),
    [
        ("192.0.2.110/24", "", "192.0.2.0/24"),
        ("192.0.2.110/26", None, "192.0.2.64/26"),
        ("192.0.2.1/24", "192.0.2.254", "192.0.2.0/24"),
    ],
)
def test_subnet(address, gateway, subnet):
    assert ipv4_subnet(address, gateway) == subnet


@pytest.mark.parametrize(
    ("address", "gateway", "cause"),
    [
        ("lab1", "", "not an IPv4 address in CIDR form"),
        (7, "", "not an IPv4 address in CIDR form"),
        ("192.0.2.110", "", "needs the prefix length"),
        ("192.0.2.0/24", "", "not a host's address"),
        ("192.0.2.255/24", "", "not a host's address"),
        ("192.0.2.1/24", "", "is the gateway"),
        ("192.0.2.9/24", "192.0.2.9", "is the gateway"),
        ("192.0.2.9/24", "198.51.100.1", "The gateway 198.51.100.1 is not a host's address"),
        ("192.0.2.9/24", "router", "The gateway 'router' is not an IPv4 address"),
    ],
)
def test_refusal(address, gateway, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        ipv4_subnet(address, gateway)
