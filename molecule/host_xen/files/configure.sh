# shellcheck shell=sh
# Runs in the new system's root.
echo xenbox >/etc/hostname
echo '127.0.0.1 localhost xenbox' >/etc/hosts
echo 'LABEL=root / ext4 defaults 0 0' >/etc/fstab
: >/etc/resolv.conf
rm -f /etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/srv/packages ./' >/etc/apt/sources.list

printf '[Match]\nName=eth0\n[Network]\nAddress=10.0.2.15/24\n' >/etc/systemd/network/eth0.network
systemctl enable systemd-networkd.service
systemctl mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service \
    fstrim.timer getty.target logrotate.timer systemd-networkd-wait-online.service

# The key comes with each start of the machine. The post-quantum exchanges are slow under emulation.
cat >/etc/ssh/sshd_config.d/test.conf <<END
AuthorizedKeysCommand /bin/cat /sys/class/dmi/id/product_serial
AuthorizedKeysCommandUser root
KexAlgorithms curve25519-sha256
UsePAM no
END
usermod --password '*' root

# These spare the emulator work. With fixed addresses, for one, it translates a library once and not for each process.
quick='mitigations=off norandmaps init_on_alloc=0 cryptomgr.notests'
# The owner's settings, which the role must keep. Xen hangs in the emulated CPU's idle states.
cat >>/etc/default/grub <<END
GRUB_TIMEOUT=0
GRUB_TERMINAL=console
GRUB_CMDLINE_LINUX="console=ttyS0 net.ifnames=0 no_timer_check $quick"
GRUB_CMDLINE_LINUX_XEN_REPLACE="console=hvc0 net.ifnames=0 $quick"
GRUB_CMDLINE_XEN="cpuidle=0 console=com1 com1=115200 spec-ctrl=no"
END
printf '%s\n' virtio_pci virtio_blk crc32c_generic ext4 >>/etc/initramfs-tools/modules
update-initramfs -u

# The emulated CPU lacks vme, without which libvirt knows no model for it, and its Xen driver does not start.
sed -i "/name='vme'/d" /usr/share/libvirt/cpu_map/x86_486.xml

cat >/install_grub <<'END'
#!/bin/sh
export PATH=/usr/sbin:/usr/bin
grub-install /dev/vda && update-grub && echo 'GRUB is installed'
rm /install_grub
sync
echo u >/proc/sysrq-trigger
sleep 2
echo b >/proc/sysrq-trigger
END
chmod +x /install_grub
