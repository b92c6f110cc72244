# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Firewall rules that keep a Docker engine from cutting the guests off the network.

Docker sets the policy of the chain FORWARD to DROP. That drops bridged frames once br_netfilter is loaded, and the
traffic of all guests if libvirt keeps its own rules in another table. The lab's rules are at the end of the chain, so
they overrule only the policy. In the chain DOCKER-USER they would also overrule the rules of libvirt, of Docker and of
the administrator.
"""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from .._common.host import ManagedHost, find_program
from .network import KVM, Network, NetworkNames, run_in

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
    """The rules that a network needs, each as arguments for iptables.

    The arguments are spelled and ordered as `iptables -S` prints them, so that the two can be compared.
    """
    matches = [f"-i {network.bridge} -o {network.bridge}"]
    if network.subnet:
        outbound = f"-s {network.subnet} -i {network.bridge}"
        inbound = f"-d {network.subnet} -o {network.bridge}"
        if network.mode == "nat":
            inbound += " -m conntrack --ctstate RELATED,ESTABLISHED"
        matches += [outbound, inbound]
    return [f"{match} -m comment --comment {network.names.mark} -j ACCEPT".split() for match in matches]


def ensure_rules(host: ManagedHost, netns: str, wanted: list[list[str]], names: NetworkNames = KVM) -> None:
    """Add the wanted rules to the chain FORWARD, and delete every other rule that has the lab's comment."""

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


def ensure_unit(host: ManagedHost, rules: list[list[str]], root: Path = Path("/"), names: NetworkNames = KVM) -> None:
    """Write the systemd unit that adds the rules at boot, or remove it if there are no rules.

    The network starts at boot, so its rules must too. The unit runs only then, so systemd needs no reload.
    """
    unit = root / "etc/systemd/system" / names.unit
    link = unit.parent / "multi-user.target.wants" / names.unit
    if not rules:
        # A unit that ran at the last boot stays active even after its file is deleted.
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
