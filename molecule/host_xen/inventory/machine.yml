---
# One emulated PC, which files/machine.sh runs. To the playbooks it is a real host.
all:
  vars:
    xen_lab_dir: /var/lib/layercost-test-xen
    monitor_quiet_wait: 0
    monitor_repeats: 0
    layercost_ssh_dir: /var/lib/layercost-test-xen/ssh

lab_metal:
  hosts:
    xenbox:
      ansible_host: lctest-xen
      ansible_user: root
      ansible_ssh_private_key_file: /var/lib/layercost-test-xen/key
      ansible_ssh_common_args: >-
        -o 'ProxyCommand=nsenter --net=/run/netns/lctest-xen socat - TCP:127.0.0.1:22'
        -o UserKnownHostsFile=/var/lib/layercost-test-xen/known_hosts -o StrictHostKeyChecking=accept-new
      ansible_ssh_timeout: 60
      ansible_python_interpreter: /usr/bin/python3
      layercost_lab_address: 10.0.2.15

lab_guests:
  vars:
    guest_host: xenbox
    guest_os: alpine
    guest_cpus: 1
    guest_memory: 512m
    guest_disk_size: 1g
    guest_boot_timeout: 15m
    guest_image: "{{ xen_lab_dir }}/stand-in.disk"
    guest_kernel: "{{ xen_lab_dir }}/stand-in.kernel"
    guest_initrd: "{{ xen_lab_dir }}/stand-in.initrd"
    guest_kernel_args: "{{ lookup('ansible.builtin.file', xen_lab_dir ~ '/stand-in.args') }}"
