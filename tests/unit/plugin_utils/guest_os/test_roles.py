"""The four roles of guest systems, run by the real ansible-playbook."""

import hashlib
import json

from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import (
    CATALOGUE,
    PRIVATE_KEY,
    VARIANTS,
    drawn,
    guest,
    qcow2,
)

PLAY = """\
- hosts: all
  gather_facts: false
  vars:
    mine: "{{ lookup('file', inventory_hostname ~ '.json') | from_json }}"
    mirrors: "{{ {mine.os: url} }}"
  tasks:
    - include_role: {name: "layercost.lab.guest_{{ inventory_hostname.split('-')[0] }}"}
      vars:
        guest_alpine_guest: "{{ mine }}"
        guest_cloud_guest: "{{ mine }}"
        guest_coreos_guest: "{{ mine }}"
        guest_rancheros_guest: "{{ mine }}"
        guest_alpine_mirrors: "{{ mirrors }}"
        guest_cloud_mirrors: "{{ mirrors }}"
        guest_coreos_mirrors: "{{ mirrors }}"
        guest_rancheros_mirrors: "{{ mirrors }}"
        guest_rancheros_engine: docker-20.10.7
- hosts: localhost
  gather_facts: false
  tasks:
    - copy:
        content: "{{ hostvars | dict2items | map(attribute='value') | map('dict2items') | flatten
          | selectattr('key', 'search', '_blueprint$') | items2dict | to_json }}"
        dest: "{{ playbook_dir }}/blueprints.json"
      no_log: true
"""


def test_each_role_draws_its_blueprint_and_shows_no_key(ansible, server, tmp_path):
    disk = tmp_path / "disk"
    disk.write_bytes(qcow2())
    path = "/v3.24/releases/cloud/generic_alpine-3.24.1-x86_64-bios-cloudinit-r0.qcow2"
    server.files = {path: qcow2(), f"{path}.sha512": hashlib.sha512(qcow2()).hexdigest()}
    settings = VARIANTS["hostile"] | {"cache_dir": str(tmp_path / "cache")}
    guests = {
        "alpine": guest("alpine", **settings),
        "cloud": guest("centos_atomic", image=str(disk), **settings),
        "coreos": guest("flatcar", image=str(disk), **settings),
        "rancheros": guest("rancheros", kernel=str(disk), initrd=str(disk), **settings),
        "cloud-missing": guest("ubuntu", **settings),
    }
    for name, given in guests.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(given))
    (tmp_path / "play.yml").write_text(PLAY)

    status, output = ansible("-vvv", "-i", ",".join(guests), "-e", f"url={server.url}", "play.yml")
    assert (status, output.count("failed=1"), "SHA256SUMS answers HTTP 404" in output) == (2, 1, True), output
    assert PRIVATE_KEY.splitlines()[1] not in output
    assert CATALOGUE["rancheros"]["ended"] in output
    assert CATALOGUE["centos_atomic"]["ended"] in output

    found = json.loads((tmp_path / "blueprints.json").read_text())
    alpine, rancheros = found["guest_alpine_blueprint"], found["guest_rancheros_blueprint"]
    assert (alpine["release"], alpine["seed"]) == ("Alpine 3.24.1", drawn("alpine", **settings)["seed"])
    assert found["guest_cloud_blueprint"]["disk"]["path"] == str(disk)
    assert found["guest_coreos_blueprint"]["fw_cfg"] == drawn("flatcar", **settings)["fw_cfg"]
    assert (rancheros["disk"], rancheros["kernel"]["path"]) == (None, str(disk))
    assert "docker-20.10.7" in rancheros["seed"]["files"]["openstack/latest/user_data"]
