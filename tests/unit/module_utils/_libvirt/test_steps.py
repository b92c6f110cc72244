from xml.etree.ElementTree import fromstring

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._libvirt import steps as libvirt_steps
from ansible_collections.layercost.lab.plugins.module_utils._libvirt.network import Network
from ansible_collections.layercost.lab.plugins.module_utils._libvirt.virsh import Domain, Resource

NAT = Network.of("nat", "", "10.214.0.0/24")
OTHERS = [
    Network.of("routed", "", "10.214.0.0/24"),
    Network.of("nat", "", "10.214.0.0/25"),
    Network.of("bridge", "b", ""),
]
ON_NETWORK = "<interface><source network='layercost'/></interface>"
REPLACE = ["absent", "present", "active", "autostart"]


def names(steps):
    return [step.get("state", "autostart") for step in steps]


def pool(path, kind="dir"):
    return Resource(fromstring(f"<pool type='{kind}'><target><path>{path}</path></target></pool>"), True, True)


def network(active=True, autostart=True):
    return Resource(fromstring(NAT.text()), active, autostart)


def domain(devices, started=False):
    return Domain("vm1", started, [fromstring(f"<domain><devices>{devices}</devices></domain>")])


@pytest.fixture
def old(tmp_path):
    (tmp_path / "layercost-guests/images").mkdir(parents=True)
    return tmp_path / "layercost-guests"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "<new> & 'more'/layercost-guests"


@pytest.mark.parametrize(
    ("found", "due"),
    [
        (None, REPLACE[1:]),
        (network(), []),
        (network(active=False), ["active"]),
        (network(autostart=False), ["autostart"]),
    ],
)
def test_only_what_is_due_is_done(found, due):
    assert names(libvirt_steps.network_steps(found, NAT, list)) == due


@pytest.mark.parametrize("wanted", OTHERS)
def test_changed_network_is_replaced_unless_a_guest_runs_on_it(wanted):
    elsewhere = domain("<interface><source network='default'/></interface>", started=True)
    assert names(libvirt_steps.network_steps(network(), wanted, lambda: [domain(ON_NETWORK), elsewhere])) == REPLACE
    with pytest.raises(HostError, match="would cut off vm1"):
        libvirt_steps.network_steps(network(), wanted, lambda: [domain(ON_NETWORK, started=True)])


def test_the_labs_own_guests_are_powered_off_for_a_changed_network():
    def ours(name, attributes):
        xml = f"<domain {attributes}><title>layercost.lab guest</title><devices>{ON_NETWORK}</devices></domain>"
        return Domain(name, True, [fromstring(xml)])

    guests = [ours("layercost-running", "id='1'"), ours("layercost-saved", "")]
    steps = libvirt_steps.network_steps(network(), OTHERS[0], lambda: guests)
    assert (steps[0], names(steps[1:])) == ({"power_off": "layercost-running"}, REPLACE)
    with pytest.raises(HostError, match="would cut off owners-copy"):
        libvirt_steps.network_steps(network(), OTHERS[0], lambda: [ours("owners-copy", "id='1'")])


def test_foreign_network_is_refused_even_if_it_looks_alike():
    found = network()
    found.xml.remove(found.xml.find("metadata"))
    with pytest.raises(HostError, match="network named layercost that the lab did not make"):
        libvirt_steps.network_steps(found, NAT, list)


@pytest.mark.parametrize("found", [pool("/srv/images"), pool("/srv/layercost-guests", "netfs")])
def test_foreign_pool_is_refused(found, new):
    with pytest.raises(HostError, match="pool named layercost that the lab did not make"):
        libvirt_steps.pool_steps(found, new, list)


def test_pool_with_only_base_images_moves(old, new):
    steps = libvirt_steps.pool_steps(pool(old), new, list)
    assert names(steps) == REPLACE
    assert fromstring(steps[1]["xml"]).findtext("target/path") == str(new)


def test_pool_with_disks_does_not_move(old, new):
    with pytest.raises(HostError, match="still has the disks of vm1"):
        libvirt_steps.pool_steps(pool(old), new, lambda: [domain(f"<disk><source file='{old}/images/a'/></disk>")])
    (old / "layercost-a").mkdir()
    with pytest.raises(HostError, match="still has the disks of layercost-a"):
        libvirt_steps.pool_steps(pool(old), new, list)


def test_another_name_for_the_same_directory_is_no_move(old, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    assert libvirt_steps.pool_steps(pool(old), tmp_path / "link/layercost-guests", list) == []


@pytest.mark.parametrize(
    "devices",
    [
        ON_NETWORK,
        "<interface><source bridge='layercost0'/></interface>",
        "<disk><source pool='layercost' volume='a'/></disk>",
        "<disk><backingStore><source file='{old}/images/a'/></backingStore></disk>",
        "<kernel>{old}/images/a</kernel>",
    ],
)
def test_removal_is_refused_while_a_domain_uses_ours(devices, old):
    libvirt_steps.refuse_if_in_use([domain(f"<disk><source file='{old}-mine/a'/></disk>")], True, [old])
    with pytest.raises(HostError, match="in use by vm1"):
        libvirt_steps.refuse_if_in_use([domain(devices.format(old=old))], True, [old])
