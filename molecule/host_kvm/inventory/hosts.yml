---
# A lab of the scenario's own, so that it can break and remove it.
own_lab:
  hosts:
    hypervisor:
      layercost_netns: lctest-kvm
      layercost_lab_address: 10.213.2.10
      local_lab_docker: true
      local_lab_libvirt: true
      local_lab_ssh_doors: [10.214.0.2]
      host_kvm_allow_emulation: true
    outsider:
      layercost_netns: lctest-outsider
      layercost_lab_address: 10.213.2.20
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    layercost_switch: lctest-kvm-switch
    layercost_data_dir: /var/lib/layercost-test/layercost-kvm <&'$HOME>
    local_lab_routes: [{subnet: 10.214.0.0/24, via: 10.213.2.10}]
