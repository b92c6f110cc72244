#!/bin/sh
# Builds a Debian without libvirt as an image, and beside it a repository of all that the scenario installs.
# Usage: build_image.sh DIRECTORY, with DOCKER_HOST set.
set -eu
here=$(dirname "$(readlink -f "$0")")
work=$1
mkdir -p "$work/packages"

case $(uname -m) in
aarch64) emulator='qemu-system-arm ipxe-qemu qemu-efi-aarch64' ;;
*) emulator='qemu-system-x86 ovmf' ;;
esac
packages="$emulator dnsmasq-base e2fsprogs iptables libvirt-daemon-system python3-libvirt python3-lxml qemu-utils socat xorriso"
for_stand_in='createrepo-c dnf rpm'
# With these, libvirt's packages do not bring systemd, which cannot run here.
init=sysvinit-core,libpam-elogind,dbus
# As root it makes every mount of its namespace private.
unshare --mount mmdebstrap --variant=apt --include="$init,iproute2,mount,python3,python3-apt" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
    --customize-hook="chroot \"\$1\" apt-get install --yes --download-only --no-install-recommends $packages $for_stand_in" \
    --customize-hook="sync-out /var/cache/apt/archives $work/packages" \
    --customize-hook="echo 'deb [trusted=yes] file:/srv/scratch/packages ./' >\"\$1/etc/apt/sources.list\"" \
    trixie "$work/debian.tar"
(cd "$work/packages" && dpkg-scanpackages . >Packages)
docker import "$work/debian.tar" lctest-kvm-debian
cp "$here/disguise.sh" "$here/../../docker_engine/files/without_extra_modules.sh" "$here/boot.sh" "$work"
