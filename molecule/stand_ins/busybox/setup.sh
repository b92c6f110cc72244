#!/bin/sh
# The packages are only unpacked. This does what their scripts would, the way Alpine's image has it.
set -eu

# BusyBox takes the place of the utilities that came along as dependencies, but not of kmod's or mke2fs.
for applet in $(busybox --list); do
    case $applet in busybox | depmod | insmod | lsmod | mke2fs | modinfo | modprobe | rmmod | start-stop-daemon) continue ;; esac
    busybox rm -f "/usr/sbin/$applet"
    busybox ln -sf busybox "/usr/bin/$applet"
done
for applet in acpid init poweroff reboot; do
    ln -s ../bin/busybox "/usr/sbin/$applet"
done
for program in iptables iptables-restore iptables-save ip6tables ip6tables-restore ip6tables-save; do
    ln -s xtables-nft-multi "/usr/sbin/$program"
done
rm -rf /usr/bin/perl* /usr/bin/dpkg* /usr/bin/systemctl /usr/lib/systemd /etc/systemd /etc/debian_version /etc/apt /var/lib/dpkg
mkdir -p /var/log /var/tmp /var/empty /root /home /mnt /etc/doas.d
chmod 1777 /tmp /var/tmp
rm -rf /var/run
ln -s ../run /var/run

cat >/etc/passwd <<END
root:x:0:0::/root:/bin/sh
sshd:x:22:22::/var/empty:/bin/false
nobody:x:65534:65534::/:/bin/false
alpine:x:1000:1000::/home/alpine:/bin/sh
END
printf '%s:*:1::::::\n' root sshd nobody alpine >/etc/shadow
printf '%s\n' root:x:0: tty:x:5: "wheel:x:10:alpine" uucp:x:14: sshd:x:22: docker:x:101: "alpine:x:1000:" >/etc/group
mkdir -p "/home/alpine"
chown -R 1000:1000 "/home/alpine"
chmod 600 /etc/shadow
rm -f /etc/pam.d/*
printf '%s required pam_permit.so\n' account session >/etc/pam.d/other
echo "auth required pam_unix.so" >>/etc/pam.d/other
: >/etc/fstab

# Debian's init scripts give way to ours.
for script in /etc/init.d/*; do
    head -n 1 "$script" | grep -q openrc-run || rm "$script"
done
rm -f /etc/init.d/agetty /etc/init.d/cgroups /etc/init.d/savecache /etc/runlevels/*/*
# As after `apk add docker`, Docker is there but not enabled.
for service in sysinit/localmount default/chronyd default/networking default/sshd; do
    ln -s "/etc/init.d/${service#*/}" "/etc/runlevels/$service"
done
