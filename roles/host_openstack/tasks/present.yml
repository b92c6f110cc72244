---
# This comes before any module, whose error about a broken clouds.yaml would quote that file.
- name: Check the login, the network, the zone and the node
  layercost.lab.provider_call:
    provider: openstack
    call: check_host
  register: __host_openstack_checked

- name: Check that openstack.cloud works with this openstacksdk
  ansible.builtin.assert:
    that: >-
      __host_openstack_checked.facts.sdk_version is version('4.15', '<')
      or lookup('community.general.collection_version', 'openstack.cloud', result_not_found='0') is version('2.6', '>=')
    fail_msg: >-
      openstacksdk {{ __host_openstack_checked.facts.sdk_version }} needs openstack.cloud 2.6 or later. Upgrade that collection, or run:
      pip install 'openstacksdk<4.15'
    quiet: true

- name: Provide a security group that admits only the lab
  openstack.cloud.security_group:
    cloud: "{{ host_openstack_cloud }}"
    interface: "{{ __host_openstack_wanted.interface }}"
    project: "{{ __host_openstack_wanted.project }}"
    name: "{{ __host_openstack_wanted.security_group.name }}"
    description: "{{ __host_openstack_wanted.security_group.description }}"
    security_group_rules: "{{ __host_openstack_wanted.security_group.rules }}"
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  register: __host_openstack_security_group

# One at a time, since hosts may share the group.
- name: Provide a server group that places the guests
  layercost.lab.provider_call:
    provider: openstack
    call: provide_server_group
  throttle: 1
  register: __host_openstack_server_group

# In check mode a group may have no id, so the guests are compared by the groups' names.
- name: Say where guests go
  ansible.builtin.set_fact:
    host_openstack_hypervisor:
      cloud: "{{ host_openstack_cloud }}"
      interface: "{{ __host_openstack_wanted.interface }}"
      zone: "{{ host_openstack_zone }}"
      node: "{{ host_openstack_node }}"
      network: "{{ __host_openstack_wanted.network }}"
      pod_subnets: "{{ __host_openstack_wanted.pod_subnets }}"
      mark_prefix: "{{ __host_openstack_wanted.mark_prefix }}"
      security_group: "{{ __host_openstack_wanted.security_group.name }}"
      security_group_id: "{{ __host_openstack_security_group.security_group.id | default(none) }}"
      server_group: "{{ __host_openstack_wanted.server_group }}"
      server_group_id: "{{ __host_openstack_server_group.facts.id | default(none) }}"
