---
all:
  vars:
    stand_in_name: busybox
    kvm_lab_dir: /var/lib/layercost-test-selftest
    layercost_ssh_dir: "{{ kvm_lab_dir }}/ssh"
    layercost_data_dir: "{{ kvm_lab_dir }}"
    layercost_state_dir: "{{ kvm_lab_dir }}"
    layercost_lease_dir: /run/layercost-test-selftest
    selftest_stand_in:
      guest_memory: 768m
      guest_disk_size: 1g
      guest_image: "{{ kvm_lab_dir }}/stand-in.disk"
      guest_kernel: "{{ kvm_lab_dir }}/stand-in.kernel"
      guest_initrd: "{{ kvm_lab_dir }}/stand-in.initrd"
      guest_kernel_args: "{{ lookup('ansible.builtin.file', kvm_lab_dir ~ '/stand-in.args') }}"

kvm_lab:
  hosts:
    kvm1:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
      layercost_netns: lctest-selftest
      layercost_switch: lctest-selftest-switch
      layercost_lab_address: 10.213.0.10

lab_kvm:
  hosts:
    # kvm1 again, as a real host is reached: over ssh, with its guests behind NAT.
    remote:
      ansible_user: root
      ansible_ssh_private_key_file: "{{ kvm_lab_dir }}/login"
      ansible_ssh_common_args: >-
        -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no -o LogLevel=ERROR
        -o 'ProxyCommand=nsenter --net=/run/netns/lctest-selftest /usr/sbin/sshd -i -f {{ kvm_lab_dir }}/sshd_config'
      ansible_python_interpreter: /usr/bin/python3
      host_kvm_uri: qemu+unix:///system?socket=/run/layercost-libvirt/lctest-selftest/libvirt-sock
      host_kvm_allow_emulation: true
      selftest_guest: "{{ selftest_stand_in }}"

lab_guests:
  hosts:
    # The test must neither make it nor take its address.
    bystander: {guest_host: remote, guest_os: alpine, guest_address: 10.214.0.254}
