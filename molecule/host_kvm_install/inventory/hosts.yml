---
# Each host is a Debian 13 that runs as a container of the shared lab's daemon, in a network namespace with no link out.
scratch:
  hosts:
    # The role host_kvm installs the system's libvirt here.
    server:
    # The role local_lab installs a private one here.
    workstation:
      layercost_netns: lctest-inner
      layercost_lab_address: 10.213.9.10
      local_lab_libvirt: true
      local_lab_ssh_doors: [10.214.0.2]
  vars:
    ansible_connection: community.docker.docker_api
    ansible_docker_docker_host: "{{ hostvars['local']['layercost_docker_host'] }}"
    ansible_host: lctest-kvm-{{ inventory_hostname }}
    ansible_docker_timeout: 600
    ansible_user: root
    ansible_python_interpreter: /usr/bin/python3
    host_kvm_allow_emulation: true
