import shlex
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.guests.access import Keyring, proxy_command
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, refusal

LOGIN = ["ssh", "-o", "ProxyCommand=nc %h %p", "-l", "bench", "--", "lab1"]


def hosts(host="", guest="guest_os: alpine, guest_address: 10.214.0.9"):
    lab = inventory(
        f"lab_kvm: {{hosts: {{lab1: {{{host}}}}}}}\nlab_guests: {{hosts: {{vm: {{guest_host: lab1, {guest}}}}}}}"
    )
    return lab.hosts["lab1"], lab.hosts["vm"]


def as_ssh_reads(config):
    printed = subprocess.run(["ssh", "-G", "-F", config, "any"], check=True, capture_output=True, text=True).stdout
    return dict(line.split(" ", 1) for line in printed.splitlines())


def test_ssh_checks_the_host_key_against_the_labs_own_file(tmp_path):
    host, guest = hosts()
    access = Keyring(tmp_path / "a b%h").admit(guest, proxy_command(host, guest, LOGIN))
    read = as_ssh_reads(access["config"])
    assert (read["hostname"], read["user"], read["stricthostkeychecking"]) == ("10.214.0.9", "alpine", "true")
    assert (read["userknownhostsfile"], read["globalknownhostsfile"]) == (access["known_hosts"], "/dev/null")
    assert shlex.split(read["proxycommand"].replace("%%", "%")) == ["ssh", "-W", "10.214.0.9:22", *LOGIN[1:]]
    found = ["ssh-keygen", "-F", read["hostkeyalias"], "-f", access["known_hosts"]]
    assert access["host_key_public"].split()[1] in subprocess.run(found, capture_output=True, text=True).stdout


def test_keys_are_made_once_and_only_the_guests_go_with_it(tmp_path):
    keyring, (_, guest) = Keyring(tmp_path), hosts()
    first = keyring.admit(guest, [])
    assert keyring.admit(guest, []) == first
    keyring.forget("lab1", "layercost-vm")
    assert not (tmp_path / "lab1").exists()
    second = keyring.admit(guest, [])
    assert second["authorized_key"] == first["authorized_key"]
    assert second["host_key_public"] != first["host_key_public"]


def test_guests_at_one_address_behind_two_hosts_share_no_connection(tmp_path):
    _, guest = hosts()
    assert len({Keyring(tmp_path).admit(guest, ["ssh", "-W", "x", name])["alias"] for name in ("a", "b")}) == 2


def test_only_a_prepared_images_key_is_learnt_at_first_contact(tmp_path):
    _, guest = hosts(guest="guest_os: prepared, guest_image: /a.qcow2")
    assert as_ssh_reads(Keyring(tmp_path).admit(guest, [])["config"])["stricthostkeychecking"] == "accept-new"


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
    assert proxy_command(*hosts(host), login) == proxy


def test_a_directory_that_ssh_would_expand_is_refused(tmp_path):
    assert "layercost_ssh_dir" in refusal(Keyring(tmp_path / "${HOME}").admit, hosts()[1], [])
