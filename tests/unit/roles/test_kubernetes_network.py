"""The files of the pods' network, as the role kubernetes renders them."""

import json
import os
import subprocess

import jinja2
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT


def rendered(name, **info):
    template = (CHECKOUT / "roles/kubernetes/templates" / name).read_text()
    return jinja2.Template(template).render(kubernetes_info=info, __kubernetes_mtu=1500)


def test_the_config_has_the_newest_version_that_ubuntu_22_04s_plugins_know():
    assert json.loads(rendered("pods.conflist.j2", pod_subnet="10.244.0.0/24"))["cniVersion"] == "0.4.0"


def test_a_warning_of_ip_is_not_taken_for_a_route(tmp_path):
    (tmp_path / "ip").write_text("#!/bin/sh\necho 'Warning: asked via netlink' >&2\necho '192.0.2.2 dev eth0'\n")
    (tmp_path / "ip").chmod(0o755)
    script = rendered("network.sh.j2", peers=[])
    find_hop = script[script.index("find_hop() {") : script.index("route() {")]
    command = ["sh", "-c", f'{find_hop}\nfind_hop node2 192.0.2.2 10.244.1.0/24 beside; echo "$hop"']
    assert subprocess.check_output(command, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}) == b"192.0.2.2\n"
