"""`provision --check` on a machine that has nothing yet: no Docker, libvirt, Xen, package index or cached toolbox."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
# In a mount namespace, where all that is written goes to the overlays' directories.
BARE = r"""
for place in usr etc var; do
    mkdir -p "upper/$place" "work/$place"
    mount -t overlay -o "lowerdir=/$place,upperdir=upper/$place,workdir=work/$place" lctest "/$place"
done
mount -t tmpfs lctest /run
rm -f /usr/*bin/docker* /usr/*bin/containerd /usr/*bin/virsh /usr/sbin/libvirtd /usr/sbin/virtlogd /usr/bin/qemu-* \
    /usr/bin/mmdebstrap /usr/bin/socat /usr/bin/xorriso /usr/sbin/dnsmasq /var/lib/apt/lists/*_* /var/cache/apt/*.bin
awk -v RS= -v ORS='\n\n' '!/^Package: (docker|containerd|libvirt|python3-libvirt|qemu|socat|xorriso|dnsmasq)/' \
    /var/lib/dpkg/status >status
cp status /var/lib/dpkg/status
written() { find upper /run ! -type d ! -path '*/cache/apt/*' ! -name '*.pyc' -printf '%p %T@\n' | sort; }
written >before
"$@"
written | diff before -
"""
HOST = {
    "ansible_connection": "local",
    "ansible_python_interpreter": sys.executable,
    "layercost_allow_disruption": True,
    "layercost_lab_address": "10.213.0.10",
    "host_kvm_allow_emulation": True,
}
GUESTS = {"lab_guests": {"hosts": {"vm": {"guest_host": "box", "guest_os": "debian_local", "guest_memory": "1g"}}}}
INVENTORIES = {
    "docker": {"lab_metal": {"hosts": {"box": HOST}}},
    "kvm": {"lab_metal": {"hosts": {"box": HOST}}, "lab_kvm": {"hosts": {"box": {}}}, **GUESTS},
}


@pytest.mark.parametrize("lab", ["local", "local_vm", *INVENTORIES])
def test_it_changes_nothing_and_does_not_crash(lab, tmp_path):
    if lab in INVENTORIES:
        (tmp_path / "hosts.json").write_text(json.dumps(INVENTORIES[lab]))
        inventories = [tmp_path / "hosts.json"]
    else:
        inventories = [CHECKOUT / "inventories" / name for name in dict.fromkeys(["local", lab])]
    stacks = [{"target": "lab_metal", "runtime": ["native", "docker"], "storage": "volume"}]
    stacks += [{"target": "lab_guests", "runtime": "docker"}] * (lab in ("local_vm", "kvm"))
    variables = {
        "layercost_experiment": {"stacks": stacks, "workloads": [{"benchmark": "iozone"}]},
        "layercost_ssh_dir": str(tmp_path / "ssh"),
    }
    options = [*(f"--inventory={path}" for path in inventories), "--check", "-e", json.dumps(variables)]
    result = subprocess.run(
        ["unshare", "--mount", "sh", "-ec", BARE, "sh", "ansible-playbook", *options, "layercost.lab.provision"],
        cwd=tmp_path,
        env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "ANSIBLE_STDOUT_CALLBACK": "layercost.lab.brief"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "changed: [" in result.stdout
    assert not (tmp_path / "cache").exists()
    assert not (tmp_path / "ssh").exists()
