---
# In check mode, an earlier role may not have made the engine yet.
- name: Check that the engine answers
  ansible.builtin.assert:
    that: __docker_network_found.answers or ansible_check_mode
    fail_msg: No Docker engine answers at {{ docker_network_docker_host }}.
    quiet: true

- name: Check the macvlan settings
  when: "'macvlan' in docker_network_variants"
  block:
    # Without a parent, Docker would make a network that reaches nothing.
    - name: Check that the interface and the address are set
      ansible.builtin.assert:
        that:
          - docker_network_macvlan_parent is truthy
          - docker_network_macvlan_address is truthy
        fail_msg: The variant macvlan needs layercost_macvlan_parent and layercost_macvlan_address for {{ inventory_hostname }}.
        quiet: true

    - name: Derive the subnet from the macvlan address
      ansible.builtin.set_fact:
        __docker_network_macvlan_subnet: "{{ docker_network_macvlan_address | layercost.lab.ipv4_subnet(docker_network_macvlan_gateway) }}"

# Docker before version 25 lets two networks share a name, so someone else's may exist beside the lab's.
- name: Refuse a foreign network
  ansible.builtin.fail:
    msg: The network {{ item }} exists without the label {{ __docker_network_label }}, so it is not the lab's. Remove it yourself.
  loop: "{{ __docker_network_found.networks | rejectattr('is_ours') | map(attribute='name') | intersect(__docker_network_names) }}"
