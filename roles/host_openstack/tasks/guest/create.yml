---
- name: Remove the old guest
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: remove_old

- name: Make the guest's port
  openstack.cloud.port:
    cloud: "{{ __guest_hypervisor.cloud }}"
    interface: "{{ __guest_hypervisor.interface }}"
    name: "{{ guest_info.settings.domain }}"
    description: "{{ __guest_hypervisor.mark_prefix }}{{ guest_info.settings.domain }}"
    network: "{{ __guest_hypervisor.network }}"
    mac_address: "{{ guest_info.settings.mac }}"
    fixed_ips:
      - ip_address: "{{ guest_info.settings.address }}"
    security_groups:
      - "{{ __guest_hypervisor.security_group_id }}"
    # Neutron would drop what pods send from their own addresses.
    allowed_address_pairs: "{{ __guest_hypervisor.pod_subnets | map('community.general.dict_kv', 'ip_address') or omit }}"
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  register: __host_openstack_port

# One at a time, so that each is placed with a view of those before it. They then boot side by side.
- name: Upload the guest's image, and make its server
  layercost.lab.provider_call:
    provider: openstack
    call: create_guest
    desired:
      settings: "{{ guest_info.settings }}"
      blueprint: "{{ __guest_blueprint }}"
      flavor: "{{ __host_openstack_guest.facts.flavor }}"
      port: "{{ __host_openstack_port.port.id }}"
      server_group: "{{ __guest_hypervisor.server_group_id }}"
      creation_hash: "{{ __host_openstack_creation_hash }}"
  delegate_to: "{{ guest_host }}"
  throttle: 1
