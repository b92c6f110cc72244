#!/bin/sh
# Installs those of the named Debian packages that are missing.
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
[ "$(id -u)" = 0 ] || as_root=sudo
# One broken third-party source must not stop us; the installation says if something is really missing.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends --no-remove $missing >/dev/null
