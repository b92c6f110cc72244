---
all:
  vars:
    stand_in_name: busybox

lab_kvm:
  hosts:
    # kvm1 again, as a real host is reached: over ssh, with its guests behind NAT and no door to them.
    remote:
      ansible_user: root
      ansible_ssh_private_key_file: "{{ kvm_lab_dir }}/login"
      ansible_ssh_common_args: >-
        -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no -o LogLevel=ERROR
        -o 'ProxyCommand=nsenter --net=/run/netns/lctest-vmhost /usr/sbin/sshd -i -f {{ kvm_lab_dir }}/sshd_config'
      ansible_python_interpreter: /usr/bin/python3
      layercost_data_dir: "{{ kvm_lab_dir }}"
      layercost_machine: local
      host_kvm_uri: qemu+unix:///system?socket=/run/layercost-libvirt/lctest-vmhost/libvirt-sock
      host_kvm_allow_emulation: true

stand_ins:
  hosts:
    # In no lab group, since the role needs none.
    vm: {guest_host: remote, guest_os: alpine, guest_cpus: 1, guest_memory: 768m, guest_disk_size: 1g}
