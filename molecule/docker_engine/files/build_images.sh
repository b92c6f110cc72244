#!/bin/sh
# Builds the scratch roots as images. Only the first step uses the network.
# Usage: build_images.sh DIRECTORY, with DOCKER_HOST set.
set -eu
here=$(dirname "$(readlink -f "$0")")
work=$1
mkdir -p "$work/packages"

# A bare Debian with no Python, and beside it a repository of all that the scenario installs.
packages='docker.io docker-cli iproute2 python3 python3-apt'
for_stand_ins='busybox createrepo-c dnf gpg gpg-agent opendoas openrc rpm'
# As root it makes every mount of its namespace private.
unshare --mount mmdebstrap --variant=apt --include=mount --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
    --customize-hook="chroot \"\$1\" apt-get install --yes --download-only --no-install-recommends $packages $for_stand_ins" \
    --customize-hook="sync-out /var/cache/apt/archives $work/packages" \
    --customize-hook="echo 'deb [trusted=yes] file:/srv/scratch/packages ./' >\"\$1/etc/apt/sources.list\"" \
    trixie "$work/debian.tar"
(cd "$work/packages" && dpkg-scanpackages . >Packages)
docker import "$work/debian.tar" lctest-debian

cp "$here/boot.sh" "$here/make_stand_in.sh" "$here/without_extra_modules.sh" "$here/apk" "$work"
docker run --name lctest-builder --network none --volume "$work:/srv/scratch" lctest-debian \
    sh /srv/scratch/make_stand_in.sh "$packages $for_stand_ins"
docker commit lctest-builder lctest-stand-in
docker rm lctest-builder
