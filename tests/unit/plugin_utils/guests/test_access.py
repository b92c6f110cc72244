import re
import shlex
import subprocess
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.guests.access import Keyring, Route, route_to
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT, inventory, refusal

LOGIN = ["ssh", "-o", "ProxyCommand=nc %h %p", "-l", "bench", "--", "lab1"]
DIRECT = Route("10.214.0.9")


def hosts(host="", guest="guest_os: alpine, guest_address: 10.214.0.9", kind="kvm"):
    lab = inventory(
        f"lab_{kind}: {{hosts: {{lab1: {{{host}}}}}}}\nlab_guests: {{hosts: {{vm: {{guest_host: lab1, {guest}}}}}}}"
    )
    return lab.hosts["lab1"], lab.hosts["vm"]


def as_ssh_reads(config):
    printed = subprocess.run(["ssh", "-G", "-F", config, "any"], check=True, capture_output=True, text=True).stdout
    return dict(line.split(" ", 1) for line in printed.splitlines())


def test_ssh_checks_the_host_key_against_the_labs_own_file(tmp_path):
    host, guest = hosts()
    access = Keyring(tmp_path / "a b%h").grant_access(guest, route_to(guest, host, lambda: LOGIN))
    read = as_ssh_reads(access["config"])
    assert (read["hostname"], read["user"], read["stricthostkeychecking"]) == ("10.214.0.9", "alpine", "true")
    assert (read["userknownhostsfile"], read["globalknownhostsfile"]) == (access["known_hosts"], "/dev/null")
    assert shlex.split(read["proxycommand"].replace("%%", "%")) == ["ssh", "-W", "10.214.0.9:22", *LOGIN[1:]]
    found = ["ssh-keygen", "-F", read["hostkeyalias"], "-f", access["known_hosts"]]
    assert access["host_key_public"].split()[1] in subprocess.check_output(found, text=True)


def test_ssh_notices_a_dead_guest_and_asks_nothing_of_a_paused_one(tmp_path):
    config = Path(Keyring(tmp_path).grant_access(hosts()[1], DIRECT)["config"])
    # Debian's ssh has an interval of its own in batch mode, which other builds lack.
    config.write_text(config.read_text().replace("BatchMode yes\n", ""))
    read = as_ssh_reads(config)
    interval, count = int(read["serveraliveinterval"]), int(read["serveralivecountmax"])
    idle_seconds = int(re.search(r"ControlPersist=(\d+)s", (CHECKOUT / "roles/guest/tasks/connect.yml").read_text())[1])
    assert interval > idle_seconds
    # A busy guest has two minutes to answer, and a dead one is given up within 200 s.
    assert 120 <= count * interval < (count + 1) * interval <= 200


def test_keys_are_made_once_and_only_the_guests_go_with_it(tmp_path):
    keyring, (__, guest) = Keyring(tmp_path), hosts()
    first = keyring.grant_access(guest, DIRECT)
    assert keyring.grant_access(guest, DIRECT) == first
    keyring.forget("lab1", "layercost-vm")
    assert not (tmp_path / "lab1").exists()
    second = keyring.grant_access(guest, DIRECT)
    assert second["authorized_key"] == first["authorized_key"]
    assert second["host_key_public"] != first["host_key_public"]


def test_guests_at_one_address_behind_two_hosts_share_no_connection(tmp_path):
    __, guest = hosts()
    routes = [Route("10.214.0.9", proxy=["ssh", "-W", "x", name]) for name in ("a", "b")]
    assert len({Keyring(tmp_path).grant_access(guest, route)["alias"] for route in routes}) == 2


def test_only_a_prepared_images_key_is_learnt_at_first_contact(tmp_path):
    __, guest = hosts(guest="guest_os: prepared, guest_image: /a.qcow2")
    assert (
        as_ssh_reads(Keyring(tmp_path).grant_access(guest, DIRECT)["config"])["stricthostkeychecking"] == "accept-new"
    )


@pytest.mark.parametrize(
    ("host", "login", "proxy"),
    [
        ("", [], []),
        ("host_kvm_network: bridge, host_kvm_bridge: br0", LOGIN, []),
        ("layercost_netns: n", [], ["socat", "-", "UNIX-CONNECT:/run/layercost-doors/n/10.214.0.9"]),
        ("layercost_netns: n", LOGIN, [*LOGIN, "socat - UNIX-CONNECT:/run/layercost-doors/n/10.214.0.9"]),
    ],
)
def test_the_way_to_a_guest(host, login, proxy):
    beneath, guest = hosts(host)
    route = route_to(guest, beneath, lambda: login)
    assert (route.address, route.port, list(route.proxy)) == ("10.214.0.9", 22, proxy)


@pytest.mark.parametrize(
    ("group", "host", "address", "expected"),
    [
        ("hyperv", "ansible_host: 192.0.2.12", "10.216.0.9", ("192.0.2.12", "22009")),
        ("hyperv", "host_hyperv_first_port: 3000", "10.216.0.9", ("lab1", "3009")),
        ("hyperv", "ansible_host: alias, host_hyperv_address: win.example", "10.216.0.9", ("win.example", "22009")),
        ("hyperv", "host_hyperv_network: bridge, host_hyperv_switch: LAN", "192.0.2.9/24", ("192.0.2.9", "22")),
        ("kvm", "host_kvm_network: bridge, host_kvm_bridge: br0", "192.0.2.9/24", ("192.0.2.9", "22")),
    ],
)
def test_a_bridge_or_a_forwarded_port_needs_no_login_to_the_host(tmp_path, group, host, address, expected):
    beneath, guest = hosts(host, f"guest_os: alpine, guest_address: {address}", group)
    access = Keyring(tmp_path).grant_access(
        guest, route_to(guest, beneath, lambda: pytest.fail("It asked for a login."))
    )
    read = as_ssh_reads(access["config"])
    assert (read["hostname"], read["port"]) == expected
    assert (str(access["port"]), read["hostkeyalias"], read.get("proxycommand")) == (expected[1], "layercost-vm", None)


def test_a_directory_that_ssh_would_expand_is_refused(tmp_path):
    assert "layercost_ssh_dir" in refusal(Keyring(tmp_path / "${HOME}").grant_access, hosts()[1], DIRECT)


def test_half_of_a_users_key_is_never_replaced(tmp_path):
    keyring, public = Keyring(tmp_path), tmp_path / "id_ed25519.pub"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "mine", "-f", keyring.identity], check=True)
    secret, known = keyring.identity.read_text(), public.read_text()
    public.unlink()
    assert keyring.grant_access(hosts()[1], DIRECT)["authorized_key"] == known.strip()
    assert keyring.identity.read_text() == secret
    keyring.identity.unlink()
    assert "is not the lab's" in refusal(keyring.grant_access, hosts()[1], DIRECT)
    assert public.read_text() == known


@pytest.mark.parametrize(("was_made", "name"), [(True, "notes"), (False, "config")])
def test_forgetting_a_guest_spares_the_users_files(tmp_path, was_made, name):
    keyring, theirs = Keyring(tmp_path), tmp_path / "lab1/vm" / name
    theirs.parent.mkdir(parents=True)
    theirs.touch()
    if was_made:
        keyring.grant_access(hosts()[1], DIRECT)
    keyring.forget("lab1", "layercost-vm")
    assert list(theirs.parent.iterdir()) == [theirs]
