---
lab_xen:
  hosts:
    xenroot:
      xen_root_dir: /var/lib/layercost-test-xen-grub
      ansible_connection: community.general.chroot
      ansible_host: /var/lib/layercost-test-xen-grub/root
      ansible_chroot_exe: /var/lib/layercost-test-xen-grub/enter.sh
      ansible_become: false
      ansible_python_interpreter: /usr/bin/python3
      ansible_remote_tmp: /tmp
      host_xen_dom0_cpus: 1
