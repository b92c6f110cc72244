---
all:
  vars:
    hyperv_lab_dir: /var/lib/layercost-test-hyperv
    layercost_ssh_dir: "{{ hyperv_lab_dir }}/ssh"
    layercost_experiment:
      stacks:
        - {target: lab_guests, runtime: native}
      workloads:
        - {benchmark: linpack}

lab_hyperv:
  hosts:
    win1:
      ansible_connection: fake_windows
      ansible_host: 127.0.0.1
      ansible_remote_tmp: C:\Temp
      fake_windows_root: "{{ hyperv_lab_dir }}/windows"
      layercost_data_dir: "D:\\Zoë's lab $(exit 1) \u2019;&"
      host_hyperv_first_port: 22600

lab_guests:
  vars:
    guest_host: win1
    guest_image: "{{ hyperv_lab_dir }}/image.qcow2"
    guest_cache_dir: "{{ hyperv_lab_dir }}/cache"
    guest_dns: [192.0.2.1]
    guest_memory: 1g
    guest_disk_size: 2g
    # The stand-in for a guest is an sshd of this machine.
    guest_user: root
    guest_become: sudo
    guest_boot_timeout: 2m
  hosts:
    alp: {guest_os: alpine, guest_address: 10.216.0.11}
    core: {guest_os: fedora_coreos, guest_address: 10.216.0.12, guest_cpus: 2}
