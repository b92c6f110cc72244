#!/bin/sh
# Builds a small Debian with the real GRUB tools and no Xen. Its apt finds what the role installs in /srv/packages.
# Xen's hypervisor and its settings for GRUB are Debian's packages. All others there are empty, to save time.
# Usage: build_root.sh DIRECTORY MIRROR
set -eu
here=$(dirname "$(readlink -f "$0")")
root=$1/root
mkdir -p "$1"
cp "$here/enter.sh" "$1"

hypervisor='xen-hypervisor-4.17-amd64 xen-hypervisor-common'
empty='dnsmasq-base e2fsprogs iproute2 iptables libvirt-clients libvirt-daemon-driver-xen libvirt-daemon-system
    python3-libvirt python3-lxml qemu-system-xen qemu-utils xorriso'

# As root it makes every mount of its namespace private. The hooks' $1 is the new system's root.
# shellcheck disable=SC2016
unshare --mount mmdebstrap --quiet --variant=apt --include=grub2-common,python3,python3-apt \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --customize-hook='mkdir "$1/srv/packages"' \
    --customize-hook="chroot \"\$1\" sh -c 'cd /srv/packages && apt-get download $hypervisor'" \
    bookworm "$root" "$2"

make_empty_package() { # NAME [DEPENDENCIES]
    mkdir -p "$root/tmp/$1/DEBIAN"
    printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: nobody\nDescription: Stand-in\nDepends: %s\n' \
        "$1" "${2:-dpkg}" >"$root/tmp/$1/DEBIAN/control"
    chmod 755 "$root/tmp/$1/DEBIAN"
    dpkg-deb --build "$root/tmp/$1" "$root/srv/packages" >/dev/null
}
for name in $empty; do
    make_empty_package "$name"
done
make_empty_package xen-system-amd64 "$(echo "$hypervisor" | tr ' ' ,)"
(cd "$root/srv/packages" && dpkg-scanpackages . >Packages)
rm -f "$root"/etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/srv/packages ./' >"$root/etc/apt/sources.list"

# GRUB reads only the names of a kernel's files, and its configuration.
mkdir -p "$root/boot/grub"
echo kernel >"$root/boot/vmlinuz-6.1.0-1-amd64"
echo initrd >"$root/boot/initrd.img-6.1.0-1-amd64"
echo CONFIG_XEN_DOM0=y >"$root/boot/config-6.1.0-1-amd64"
cp "$here/grub-probe.sh" "$root/usr/sbin/grub-probe"
printf '#!/bin/sh\necho "$@"\n' >"$root/usr/bin/grub-mkrelpath"

# The owner's settings. The default is the third entry, a number that Xen's entries would take over.
cat >"$root/etc/default/grub" <<END
GRUB_DEFAULT=2
GRUB_DISTRIBUTOR=Debian
GRUB_TERMINAL=console
GRUB_CMDLINE_XEN="console=com1"
END
cat >>"$root/etc/grub.d/40_custom" <<END
menuentry 'The owner' --id owners-entry {
    linux /boot/theirs
}
END
"$here/enter.sh" "$root" sh -ec 'grub-editenv /boot/grub/grubenv create; update-grub'
