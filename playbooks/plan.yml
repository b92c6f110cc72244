---
- name: Check the variables
  ansible.builtin.import_playbook: parts/check_variables.yml

- name: Check the command line
  # The controller, unless --limit leaves it out.
  hosts: localhost,all
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    # It would silently leave out the controller, or half of a comparison.
    - name: Refuse --limit # noqa: run-once[task]
      ansible.builtin.fail:
        msg: The plan decides which hosts take part. Name the targets in the experiment, and leave out --limit.
      when: ansible_limit is defined
      run_once: true

- name: Plan
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  roles:
    - layercost.lab.experiment
