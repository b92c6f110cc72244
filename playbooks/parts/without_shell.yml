---
- name: Do without sudo on the hypervisors that have no POSIX shell
  hosts: "{{ groups | layercost.lab.lab_groups('without_shell') }}"
  gather_facts: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    # As a fact, it also holds for the tasks that guests delegate to their host.
    - name: Stay the user who logged in
      ansible.builtin.set_fact:
        ansible_become: false
