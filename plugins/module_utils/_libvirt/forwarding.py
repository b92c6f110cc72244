# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Firewall rules that keep a Docker engine from cutting the guests off.

Docker sets the policy of the chain FORWARD to DROP. That hits bridged frames once br_netfilter is loaded, and all
guests where libvirt has its own rules in another table. Ours stand at the chain's end, so they overrule only the
policy. In DOCKER-USER they would also overrule the rules of libvirt, of Docker and of the administrator.
"""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from .._common.host import Host, find_program
from .network import KVM, Names, Network, run_in

UNIT_TEXT = """\
[Unit]
Description=Keep Docker from cutting off the guests of layercost.lab
After=firewalld.service iptables.service netfilter-persistent.service nftables.service ufw.service

[Service]
Type=oneshot
RemainAfterExit=yes
{commands}

[Install]
WantedBy=multi-user.target
"""


def rules_for(network: Network) -> list[list[str]]:
    """In the words and the order in which iptables lists them."""
    matches = [f"-i {network.bridge} -o {network.bridge}"]
    if network.subnet:
        replies_only = " -m conntrack --ctstate RELATED,ESTABLISHED" if network.mode == "nat" else ""
        matches += [
            f"-s {network.subnet} -i {network.bridge}",
            f"-d {network.subnet} -o {network.bridge}{replies_only}",
        ]
    return [f"{match} -m comment --comment {network.names.mark} -j ACCEPT".split() for match in matches]


def ensure_rules(host: Host, netns: str, wanted: list[list[str]], names: Names = KVM) -> None:
    def iptables(*words: str) -> str:
        return run_in(host, netns, "iptables", "--wait", *words)

    present = [shlex.split(line)[2:] for line in iptables("-S", "FORWARD").splitlines() if names.mark in line]
    present = [rule for rule in present if names.mark in rule]
    for rule in wanted:
        if rule in present:
            present.remove(rule)
        elif host.will(f"add the rule {' '.join(rule)}"):
            iptables("-A", "FORWARD", *rule)
    for rule in present:
        if host.will(f"remove the rule {' '.join(rule)}"):
            iptables("-D", "FORWARD", *rule)


def ensure_unit(host: Host, rules: list[list[str]], root: Path = Path("/"), names: Names = KVM) -> None:
    """The network starts at boot, so its rules must too. The unit runs only then, so systemd need not hear of it."""
    unit = root / "etc/systemd/system" / names.unit
    link = unit.parent / "multi-user.target.wants" / names.unit
    if not rules:
        # It stays active from the last boot, even without its file.
        if os.path.lexists(root / f"run/systemd/units/invocation:{names.unit}") and host.will(f"stop {names.unit}"):
            host.run("systemctl", "stop", names.unit)
        for path in (link, unit):
            if os.path.lexists(path) and host.will(f"remove {path}"):
                path.unlink()
        return
    if not (root / "run/systemd/system").is_dir():
        return
    program = find_program("iptables")
    text = UNIT_TEXT.format(commands="\n".join(f"ExecStart={program} --wait -A FORWARD {' '.join(r)}" for r in rules))
    if not (unit.is_file() and unit.read_text() == text and link.is_symlink()) and host.will(f"write {unit}"):
        unit.write_text(text)
        unit.chmod(0o644)
        link.parent.mkdir(mode=0o755, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(unit)
