from ipaddress import IPv4Address, IPv4Interface, IPv4Network

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._local_lab.routes import parse_routes

OWN = IPv4Interface("10.213.0.20/24")
GUESTS = {"subnet": "10.214.0.0/24", "via": "10.213.0.10"}


def test_route_through_the_host_itself_is_skipped():
    routes = [GUESTS, GUESTS, {"subnet": "10.215.0.0/24", "via": "10.213.0.20"}]
    assert parse_routes(routes, OWN) == {IPv4Network("10.214.0.0/24"): IPv4Address("10.213.0.10")}


@pytest.mark.parametrize(
    ("subnet", "via", "cause"),
    [
        ("default", "10.213.0.10", "needs an IPv4 subnet"),
        ("10.215.0.0/24", "10.9.0.1", "not in the lab's 10.213.0.0/24"),
        ("0.0.0.0/0", "10.213.0.10", "overlaps the lab's own"),
        ("10.214.0.0/24", "10.213.0.11", "two routes"),
    ],
)
def test_bad_route_is_refused(subnet, via, cause):
    with pytest.raises(HostError, match=cause):
        parse_routes([GUESTS, {"subnet": subnet, "via": via}], OWN)
