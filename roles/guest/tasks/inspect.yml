---
- name: Set the guest's connection
  ansible.builtin.include_tasks: connect.yml
  when: __guest_access is undefined

- name: Compare the guest with its settings
  layercost.lab.guest_info:
    among: "{{ ansible_play_hosts_all }}"
    together: "{{ guest_together or [ansible_play_hosts_all] }}"
    least_disk_size: "{{ guest_least_disk_size }}"
  delegate_to: "{{ guest_host }}"
  register: guest_info
