---
- name: Set the guest's connection
  ansible.builtin.include_tasks: connect.yml
  when: __guest_access is undefined

- name: Compare the guest with its settings
  layercost.lab.guest_info:
    among: "{{ __guest_in_play }}"
    together: "{{ guest_together or [__guest_in_play] }}"
    least_disk_size: "{{ guest_least_disk_size }}"
    most_cpus: "{{ guest_most_cpus }}"
    needed_memory: "{{ guest_needed_memory }}"
  delegate_to: "{{ guest_host }}"
  register: guest_info
