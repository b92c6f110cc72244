# shellcheck shell=sh
# On the first boot the initrd goes on with systemd and udev, without which Ignition finds no disk.
# It borrows the programs of the image's /usr.
if [ ! -e /sysroot/etc/.ignition-result.json ]; then
    mv /lib /initrd/lib
    mkdir -p /usr /run /tmp /etc/systemd/system /etc/systemd/system-generators
    mount -o bind /sysroot/usr /usr
    for directory in bin lib lib64 sbin; do
        ln -s usr/$directory /$directory
    done
    cp /usr/lib/os-release /etc/initrd-release
    cp /sysroot/etc/passwd /sysroot/etc/group /etc
    cp /usr/lib/stand-in/ignition.service /etc/systemd/system
    # The root filesystem is mounted already.
    ln -s /dev/null /etc/systemd/system-generators/systemd-fstab-generator
    PATH=/usr/sbin:/usr/bin exec /usr/lib/systemd/systemd --unit=ignition.service
fi
