---
- name: Make the project ready for guests
  ansible.builtin.include_tasks: present.yml
  when: host_openstack_state == 'present'

- name: Remove the host's groups and records
  layercost.lab.provider_call:
    provider: openstack
    call: clear_host
  when: host_openstack_state == 'absent'
