---
- name: See what the engine has
  layercost.lab.docker_objects_info:
    docker_host: "{{ docker_network_docker_host }}"
    label: "{{ __docker_network_label }}"
  register: __docker_network_found

- name: Check the settings and the engine
  ansible.builtin.import_tasks: check.yml

- name: Make the NAT network
  community.docker.docker_network:
    name: "{{ __docker_network_name_of.nat }}"
    driver: bridge
    labels:
      layercost.lab: network
  when:
    - "'nat' in docker_network_variants and __docker_network_found.answers"
    - __docker_network_name_of.nat not in __docker_network_found.networks | selectattr('driver', '==', 'bridge') | map(attribute='name')

- name: Make the macvlan network
  when: "'macvlan' in docker_network_variants and __docker_network_found.answers"
  block:
    - name: Create it, or replace it if its settings changed
      community.docker.docker_network:
        name: "{{ __docker_network_name_of.macvlan }}"
        driver: macvlan
        driver_options:
          parent: "{{ docker_network_macvlan_parent }}"
        ipam_config:
          - subnet: "{{ __docker_network_macvlan_subnet }}"
            gateway: "{{ docker_network_macvlan_gateway | default(omit, true) }}"
        labels:
          layercost.lab: network
          # The module compares only the settings that it is given, so it would miss a gateway that was taken away.
          layercost.lab.gateway: "{{ docker_network_macvlan_gateway | default('none', true) }}"

  rescue:
    # Docker's own message misleads: it reports an interface that does not exist as a misspelt VLAN.
    - name: Say what to check
      ansible.builtin.fail:
        msg: >-
          Docker refused a macvlan network for {{ __docker_network_macvlan_subnet }} on {{ docker_network_macvlan_parent }}.
          Check that {{ inventory_hostname }} has that interface, and that no other Docker network uses it or the subnet.
          {{ ansible_failed_result.msg }}
