---
# Each recipe has the options of guest_image_build. A file's src is relative to this directory.
busybox:
  variant: extract
  packages: [busybox, docker-cli, docker.io, e2fsprogs, jq, opendoas, openrc, openssh-server]
  files:
    - {path: /etc/inittab, src: busybox/inittab}
    - {path: /usr/libexec/early, src: busybox/early.sh, executable: true}
    - {path: /etc/init.d/localmount, src: busybox/localmount.initd, executable: true}
    - {path: /etc/init.d/networking, src: busybox/networking.initd, executable: true}
    - {path: /etc/init.d/sshd, src: busybox/sshd.initd, executable: true}
    - {path: /etc/init.d/docker, src: busybox/docker.initd, executable: true}
    - {path: /etc/init.d/containerd, src: busybox/containerd.initd, executable: true}
    - {path: /etc/init.d/chronyd, src: busybox/chronyd.initd, executable: true}
    - {path: /etc/udhcpc/default.script, src: busybox/udhcpc.sh, executable: true}
    - {path: /usr/libexec/seed/apply, src: busybox/seed.sh, executable: true}
    - {path: /usr/libexec/seed/nocloud.jq, src: busybox/nocloud.jq}
    - {path: /setup.sh, src: busybox/setup.sh}
    - {path: /etc/acpi/PWRF/00000080, content: "#!/bin/sh\nexec poweroff\n", executable: true}
    - {path: /etc/conf.d/docker, content: "DOCKER_OPTS=\"\"\n"}
    - {path: /etc/doas.conf, content: "permit nopass root\n"}
    - {path: /etc/rc.conf, content: "rc_cgroup_mode=none\n"}
    - path: /etc/containerd/config.toml
      content: |
        version = 2
        disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.snapshotter.v1.aufs"]
    - {path: /etc/profile, content: "export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin\n"}
    - path: /usr/lib/os-release
      content: |
        ID=standin
        NAME="BusyBox stand-in"
        PRETTY_NAME="BusyBox stand-in"
    - path: /etc/ssh/sshd_config
      content: |
        Include /etc/ssh/sshd_config.d/*.conf
        HostKey /etc/ssh/ssh_host_ed25519_key
        # The post-quantum exchanges are slow under emulation.
        KexAlgorithms curve25519-sha256
        Subsystem sftp internal-sftp
  commands:
    # ansible-test refuses this first line in a file of the collection.
    - cd /etc/init.d && busybox sed -i '1i#!/sbin/openrc-run' localmount networking sshd docker containerd chronyd
    - sh /setup.sh && rm /setup.sh

ignition:
  variant: apt
  packages: [dbus, docker-cli, docker.io, e2fsprogs, ignition, iproute2, openssh-server, sudo, systemd-sysv, udev]
  files:
    - {path: /etc/initrd-hook.sh, src: ignition/initrd-hook.sh}
    - {path: /usr/lib/stand-in/ignition.service, src: ignition/ignition.service}
    # Debian's Ignition always labels the files that it writes, and this image has no SELinux.
    - {path: /etc/selinux/config, content: "SELINUX=disabled\nSELINUXTYPE=none\n"}
    - {path: /usr/sbin/setfiles, content: "#!/bin/sh\nexec cat >/dev/null\n", executable: true}
    - {path: /etc/systemd/network/zz-default.network, content: "[Match]\nName=eth*\n\n[Network]\nDHCP=ipv4\n"}
    # As on CoreOS, a first boot enables only what a config asks for.
    - {path: /usr/lib/systemd/system-preset/99-default.preset, content: "disable *\n"}
    - path: /etc/ssh/sshd_config.d/40-ignition.conf
      content: "AuthorizedKeysFile .ssh/authorized_keys .ssh/authorized_keys.d/ignition\n"
    - path: /usr/lib/os-release
      content: |
        ID=standin
        NAME="Ignition stand-in"
        PRETTY_NAME="Ignition stand-in"
  commands:
    - useradd --create-home --shell /bin/bash --groups docker --password '*' core
    # As on CoreOS, Docker starts when it is first asked for.
    - systemctl enable systemd-networkd.service && systemctl disable docker.service containerd.service
    - systemctl mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service
    - systemctl mask getty.target ldconfig.service systemd-firstboot.service systemd-hwdb-update.service
