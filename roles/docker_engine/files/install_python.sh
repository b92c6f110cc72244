#!/bin/sh
# Installs the Python that Ansible's modules need, on a host that has only a shell.
set -eu
PATH=$PATH:/usr/sbin:/sbin

if command -v apk >/dev/null; then
    apk add --update-cache python3
elif command -v dnf >/dev/null; then
    dnf install --assumeyes python3
elif command -v apt-get >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-remove --no-install-recommends python3 python3-apt
else
    echo "This host has no Python, and no apk, dnf or apt-get to install it with." >&2
    exit 1
fi
