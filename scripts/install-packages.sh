#!/bin/sh
# Installs those of the named Debian packages that are missing, and starts none of their services.
set -eu

missing=
for package; do
    # shellcheck disable=SC2016
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
done
[ "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Install your system's equivalents of these Debian packages:$missing" >&2
    exit 1
fi
echo "As root, installing:$missing"
as_root=
# Debian's package sudo-rs has no command `sudo`.
[ "$(id -u)" = 0 ] || as_root=$(command -v sudo || command -v sudo-rs || echo sudo)

# Package scripts ask this program whether they may start a service, and 101 means no. The owner's own is left alone.
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
    trap '$as_root rm -f $policy' EXIT
    trap 'exit 1' HUP INT TERM
    printf '#!/bin/sh\nexit 101\n' | $as_root tee $policy >/dev/null
    $as_root chmod 755 $policy
fi
# The tests start their own sshd. Debian's service does not start while this file exists, not even at the next boot.
case "$missing " in *" openssh-server "*)
    $as_root mkdir -p /etc/ssh
    $as_root touch /etc/ssh/sshd_not_to_be_run
    echo "The system's sshd stays off until you delete /etc/ssh/sshd_not_to_be_run."
    ;;
esac

# One broken third-party source must not stop us; the installation says if something is really missing.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends --no-remove $missing >/dev/null
