#!/bin/sh
# Builds a Debian 13 with sudo-rs as its only sudo and uutils as its coreutils, as the image lctest-rusty.
# Its user `tester` has the password `secret`. Usage: build_image.sh DIRECTORY, with DOCKER_HOST set.
set -eu
here=$(dirname "$(readlink -f "$0")")
work=$1
mkdir -p "$work"
[ -e "$work/key" ] || ssh-keygen -q -t ed25519 -N '' -f "$work/key"

# As root it makes every mount of its namespace private.
unshare --mount mmdebstrap --variant=apt --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
    --include=docker-cli,docker.io,iproute2,mount,openssh-server,python3,python3-apt,rust-coreutils,sudo-rs \
    --customize-hook="upload $work/key.pub /etc/ssh/tester.pub" \
    --customize-hook="chroot \"\$1\" sh -s <$here/set_up.sh" \
    trixie "$work/debian.tar"
docker import "$work/debian.tar" lctest-rusty
touch "$work/built"
