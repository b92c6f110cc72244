---
# In check mode, an earlier role may not have made the engine yet.
- name: Check that the engine answers
  ansible.builtin.assert:
    that: __docker_network_docker.engine != 'none' or ansible_check_mode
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

- name: Check that the names are free or ours
  when: __docker_network_names is truthy and __docker_network_docker.engine != 'none'
  block:
    - name: List what has our names
      community.docker.docker_host_info:
        networks: true
        networks_filters: {name: layercost-}
      register: __docker_network_named

    - name: List what has our label
      ansible.builtin.import_tasks: list_owned.yml

    # By id, because an engine before 25 lets two networks have one name.
    - name: Refuse a foreign network
      ansible.builtin.fail:
        msg: The network {{ item.Name }} exists without the label {{ __docker_network_label_filter.label }}, so it is not the lab's. Remove it yourself.
      loop: "{{ __docker_network_named.networks }}"
      loop_control:
        label: "{{ item.Name }}"
      when:
        - item.Name in __docker_network_names
        - item.Id not in __docker_network_owned.networks | map(attribute='Id')
