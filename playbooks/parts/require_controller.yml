---
- name: Check the command line
  # The controller, unless --limit leaves it out.
  hosts: localhost,all
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  any_errors_fatal: true
  tasks:
    # Ansible would skip the controller's play, and exit with 0.
    - name: Refuse a --limit that leaves out the controller # noqa: run-once[task]
      ansible.builtin.fail:
        msg: This playbook works on the controller, and would do nothing. Leave out --limit.
      when: ansible_limit is defined and query('ansible.builtin.inventory_hostnames', 'localhost') | intersect(ansible_play_hosts_all) == []
      run_once: true
