# shellcheck shell=sh
# Runs in the guest image's root.
echo localhost >/etc/hostname
echo '127.0.0.1 localhost' >/etc/hosts
echo 'LABEL=root / ext4 defaults 0 0' >/etc/fstab
: >/etc/machine-id
rm -f /etc/ssh/ssh_host_* /var/lib/dbus/machine-id
ln -sf ../run/systemd/resolve/stub-resolv.conf /etc/resolv.conf

cat >/etc/cloud/cloud.cfg.d/90-test.cfg <<END
# No other datasource, so that no metadata address is ever asked.
datasource_list: [ConfigDrive]
# Or every sudo would ask DNS for the host name.
manage_etc_hosts: localhost
# An RSA key is slow to make under emulation.
ssh_genkeytypes: [ed25519]
system_info:
  network:
    renderers: [networkd]
    activators: [networkd]
END
# So are a locale, and the post-quantum key exchanges.
sed -i '/^ *- locale$/d' /etc/cloud/cloud.cfg
echo 'KexAlgorithms curve25519-sha256' >/etc/ssh/sshd_config.d/test.conf

mkdir -p /etc/systemd/resolved.conf.d
printf '[Resolve]\nLLMNR=no\nMulticastDNS=no\nFallbackDNS=\n' >/etc/systemd/resolved.conf.d/test.conf
systemctl enable systemd-networkd.service
systemctl mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service \
    fstrim.timer getty-static.service getty@tty1.service grub-common.service ldconfig.service sshd-keygen.service

printf '%s\n' virtio_pci virtio_blk ext4 >>/etc/initramfs-tools/modules
update-initramfs -u

# These spare the emulator work. With fixed addresses, for one, it translates a library once and not for each process.
quick='mitigations=off norandmaps init_on_alloc=0 cryptomgr.notests'
# Under emulation a service may need minutes to start.
patient='no_timer_check systemd.default_timeout_start_sec=900'
mkdir -p /boot/grub/i386-pc
cp /usr/lib/grub/i386-pc/boot.img /boot/grub/i386-pc
grub-mkimage --format=i386-pc --prefix='(hd0,msdos1)/boot/grub' --output=/boot/grub/i386-pc/core.img \
    biosdisk part_msdos ext2 linux normal
cat >/boot/grub/grub.cfg <<END
set timeout=0
menuentry Debian {
    linux /vmlinuz root=LABEL=root rw console=ttyS0 net.ifnames=0 quiet systemd.show_status=true $quick $patient
    initrd /initrd.img
}
END
