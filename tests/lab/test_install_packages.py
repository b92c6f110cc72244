"""scripts/install-packages.sh installs Debian's real openssh-server, and sshd stays off."""

import subprocess
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts/install-packages.sh"
# In mount and process namespaces, where all that is written goes to the overlays' directories.
WITHOUT_SSHD = r"""
for place in usr etc var; do
    mkdir -p "upper/$place" "work/$place"
    mount -t overlay -o "lowerdir=/$place,upperdir=upper/$place,workdir=work/$place" lctest "/$place"
done
mount -t tmpfs lctest /run
dpkg --purge --force-depends openssh-server
rm -f /usr/sbin/policy-rc.d /etc/ssh/sshd_not_to_be_run
# In a runlevel, Debian's packages start their services as on a real host.
rm -f /usr/sbin/runlevel
printf '#!/bin/sh\necho N 2\n' >/usr/sbin/runlevel
chmod +x /usr/sbin/runlevel
apt-get install --yes --download-only --no-install-recommends openssh-server

# With no network, so that an sshd which does start is out of anybody's reach.
unshare --net sh -ec '
    "$1" openssh-server
    echo "after the installation: $(cat /proc/[0-9]*/comm | grep -cx sshd)"
    /etc/init.d/ssh start
    echo "after a start as at boot: $(cat /proc/[0-9]*/comm | grep -cx sshd)"
    rm /etc/ssh/sshd_not_to_be_run
    /etc/init.d/ssh start
    echo "once allowed: $(cat /proc/[0-9]*/comm | grep -cx sshd)"
' sh "$1"
[ ! -e /usr/sbin/policy-rc.d ]
"""


def test_sshd_starts_only_once_its_owner_allows_it(tmp_path):
    result = subprocess.run(
        ["unshare", "--mount", "--pid", "--fork", "--mount-proc", "sh", "-ec", WITHOUT_SSHD, "sh", SCRIPT],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "after the installation: 0" in result.stdout
    assert "after a start as at boot: 0" in result.stdout
    assert "once allowed: 1" in result.stdout
