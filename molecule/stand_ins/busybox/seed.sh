#!/bin/sh
# Stands in for cloud-init: applies a NoCloud seed, as the scripts that nocloud.jq makes of it.
set -eu
state=/var/lib/seed

give_up() {
    echo "STAND-IN: $*" >/dev/console
    poweroff -f
    exit 1
}

run() {
    sh -e "$state/$1" >/dev/console 2>&1 || give_up "the seed's stage '$1' failed."
}

if [ "${1-}" = final ]; then
    [ -f $state/final ] || exit 0
    run final
    rm $state/final
    exit 0
fi

if [ -f $state/applied ]; then
    run every_boot
elif device=$(findfs LABEL=cidata || findfs LABEL=CIDATA); then
    mkdir -p /run/seed $state
    chmod 700 $state
    mount -t iso9660 -o ro "$device" /run/seed || give_up "cannot mount the seed."
    grep -q instance-id /run/seed/meta-data || give_up "meta-data has no instance-id."
    network=/run/seed/network-config
    [ -f $network ] || network=/dev/null
    script=$(jq -nr --rawfile user_data /run/seed/user-data --rawfile network $network \
        -f /usr/libexec/seed/nocloud.jq 2>&1) || give_up "$script"
    umount /run/seed
    (cd $state && eval "$script")
    run every_boot
    run first_boot
    # Alpine's doas reads this directory, and Debian's does not.
    find /etc/doas.d -name '*.conf' -exec cat {} + >>/etc/doas.conf
    touch $state/applied
elif [ ! -s /root/.ssh/authorized_keys ]; then
    give_up "no disk has the label cidata, and the image holds no authorized key."
fi
