---
# The lab on this computer: each host is a network namespace that the role local_lab makes.
# The addresses exist only inside those namespaces, so they cannot collide with your network.
lab_metal:
  hosts:
    local:

lab_clients:
  hosts:
    client:

# It has guests only together with ../local_vm. Those that are left from then are put aside during trials.
lab_kvm:
  hosts:
    local:

lab_local:
  hosts:
    local:
      layercost_netns: layercost-local
      layercost_lab_address: 10.213.0.10
      layercost_macvlan_parent: lab0
      layercost_macvlan_address: 10.213.0.110/24
    client:
      layercost_netns: layercost-client
      layercost_lab_address: 10.213.0.20
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    layercost_machine: local
