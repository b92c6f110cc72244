---
- name: Check the variables
  ansible.builtin.import_playbook: parts/check_variables.yml

- name: Bring the lab back to the state just after provisioning
  hosts: "{{ groups | layercost.lab.lab_groups }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Set the connection of each of the lab's own guests
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: connect
      when: guest_os | default('') is truthy

    - name: Reset guests, containers, volumes and caches
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: reset
