---
- name: Make the jail's directory
  ansible.builtin.file:
    path: "{{ experiment_host.state_dir }}/layercost-jail"
    state: directory
    mode: "0700"

- name: Say which version it is
  ansible.builtin.copy:
    content: "{{ 'in a guest' if experiment_host.is_guest else 'on metal' }}\n"
    dest: "{{ experiment_host.state_dir }}/layercost-jail/version"
    mode: "0600"
