"""Real LXC in the shared lab."""

import subprocess
from typing import ClassVar

from ansible_collections.layercost.lab.molecule.runtime_contract import LimitsContract
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import REPLY
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.daemonless import BRIDGE


class TestLxc(LimitsContract):
    fields: ClassVar = {"runtime": "lxc"}
    prefix = "local/lxc"
    storage = ("layer", "bind", "tmpfs")
    networks: ClassVar = {"nat": "nat", "host": "host", "macvlan": "macvlan"}
    mechanisms: ClassVar = {"seccomp", "cgroup", "union_filesystem", "nat"}

    def test_the_container_has_lxcs_own_seccomp_profile(self, variants):
        containers = [trial for trial in variants.trials if "/lxc/" in trial["stack"]]
        assert all(trial["observed"].get("server", trial["observed"]["measure"])["seccomp"] for trial in containers)
        assert variants.manifest["environments"]["local"]["runtime.lxc"]["version"][0].isdigit()


def test_the_role_uses_the_lxc_that_is_there(run_role):
    assert not run_role("runtime_lxc").changed


def test_on_a_real_host_the_bridge_goes_without_a_trace(tmp_path):
    """A new network namespace stands for the host, since the lab's own has Docker's bridges and forwarding."""
    libraries = "".join(path.read_text() for path in (REPLY, BRIDGE))
    script = f"""{libraries}
        mount -t sysfs sysfs /sys
        lease_dir={tmp_path} check_mode=
        state() {{ cat /proc/sys/net/ipv4/ip_forward; ls /sys/class/net; iptables -S; iptables -t nat -S; echo =====; }}
        echo 0 >/proc/sys/net/ipv4/ip_forward
        state; make_bridge; make_bridge; state; remove_bridge >/dev/null; state"""
    done = subprocess.run(
        ["unshare", "--net", "--mount", "busybox", "sh", "-c", script], capture_output=True, text=True, check=True
    )
    before, during, after, __ = done.stdout.split("=====\n")
    assert during.startswith("1\n") and during.count("MASQUERADE") == 1, done.stderr
    assert after == before and not list(tmp_path.iterdir())
