# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: firewall_modules
short_description: (Internal) Install the kernel modules that iptables needs on the RHEL family
description:
  - From release 10 on, the RHEL family keeps the modules behind iptables' matches in C(kernel-modules-extra), which a
    small installation lacks. Docker does not start without them, and the lab's rules for guests cannot be added.
  - If the running kernel lacks one, this installs that package in the running kernel's version. It never installs
    another kernel, and does nothing on other distributions.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.internal
"""

EXAMPLES = r"""
- name: Provide the kernel modules for iptables
  layercost.lab.firewall_modules:
"""

RETURN = r"""#"""

import platform
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import HostError, ManagedHost, run_module

NEEDED = ("xt_addrtype", "xt_comment", "xt_conntrack")


def package_for(release: str) -> str:
    """The package for the kernel that `uname -r` names. A variant, such as +64k or +rt, has packages of its own."""
    version, __, variant = release.partition("+")
    return "-".join(filter(None, ["kernel", variant.replace("_", "-"), "modules-extra", version]))


def missing_modules(host: ManagedHost) -> list[str]:
    missing = []
    for name in NEEDED:
        try:
            host.run("modprobe", "--dry-run", name)
        except HostError:
            missing.append(name)
    return missing


def provide(host: ManagedHost, release: str, root: Path = Path("/")) -> None:
    # Without that directory, as in a container, the kernel is not this system's to complete.
    if not ((root / "etc/redhat-release").exists() and (root / "lib/modules" / release).is_dir()):
        return
    missing = missing_modules(host)
    package = package_for(release)
    if not (missing and host.will(f"install {package}")):
        return
    problem = f"The running kernel lacks {', '.join(missing)}, which iptables needs"
    try:
        host.run("dnf", "install", "--assumeyes", "--setopt=install_weak_deps=False", package)
    except HostError as error:
        raise HostError(
            f"{problem}, and dnf cannot install {package}. If the repositories no longer offer that version, "
            f"install the newest kernel and kernel-modules-extra, and reboot. {error}"
        ) from None
    if missing_modules(host):
        raise HostError(f"{problem}, even with {package}.")


def main() -> None:
    module = AnsibleModule(argument_spec={}, supports_check_mode=True)

    def run_on_host(host: ManagedHost, params: object) -> dict[str, object]:
        provide(host, platform.release())
        return {}

    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
