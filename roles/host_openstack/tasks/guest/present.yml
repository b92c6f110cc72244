---
# For the role guest, on the guest.
- name: Find the guest's flavour, and check its addresses
  layercost.lab.provider_call:
    provider: openstack
    call: check_guest
    desired: "{{ guest_info.settings }}"
  delegate_to: "{{ guest_host }}"
  register: __host_openstack_guest

- name: Compare the guest with what it should be
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: decide
  vars:
    __guest_wanted:
      creation_hash: "{{ __host_openstack_creation_hash }}"
      definition: "{{ __host_openstack_creation_hash }}"
      # Any difference makes the guest anew.
      disk_settings: "{{ guest_info.differences }}"

- name: Make the guest anew
  ansible.builtin.include_tasks: guest/create.yml
  when: __guest_needs_disks and not ansible_check_mode
