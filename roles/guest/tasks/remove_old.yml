---
# For the providers' roles, before they make a guest's new disks.
- name: Note that no whole guest is left from here on
  ansible.builtin.set_fact:
    __guest_is_unfinished: true

- name: Remove the old guest
  layercost.lab.guest_removal:
  delegate_to: "{{ guest_host }}"

- name: Forget the host key of a prepared image
  ansible.builtin.file:
    path: "{{ __guest_access.known_hosts }}"
    state: absent
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  when: guest_info.system.is_prepared
