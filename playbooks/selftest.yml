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
    # Either would end well with nothing tested.
    - name: Refuse --limit and --check # noqa: run-once[task]
      ansible.builtin.fail:
        msg: The selftest makes a real guest and reports on the controller. Leave out --check, and use selftest_hosts for --limit.
      when: ansible_limit is defined or ansible_check_mode
      run_once: true

- name: Choose the hosts
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Take those with a hypervisor
      ansible.builtin.import_role:
        name: layercost.lab.selftest
        tasks_from: choose
      vars:
        selftest_candidates: "{{ groups | layercost.lab.lab_groups('hypervisors') | map('extract', groups) | flatten | unique }}"

# The controller adds the guests to the inventory, also when no host answers.
- name: Prepare each host, and add its guest
  hosts: "{{ ['localhost'] + hostvars['localhost'].selftest_chosen | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Prepare the host
      ansible.builtin.include_role:
        name: layercost.lab.selftest
        tasks_from: host
      when: inventory_hostname in hostvars['localhost'].selftest_chosen

    - name: Add the guests to the inventory
      ansible.builtin.add_host:
        name: "{{ hostvars[item].selftest_plan.guest }}"
        groups: selftest_guests
        selftest_host: "{{ item }}"
      loop: "{{ hostvars['localhost'].selftest_chosen }}"
      when: hostvars[item].selftest_plan.guest is defined
      changed_when: false

# A playbook ends when a play loses all of its hosts. So the guests' hosts are in each, and the report is always written.
- name: Take each guest through its life
  hosts: &guests "{{ hostvars['localhost'].selftest_chosen | default([]) + groups.selftest_guests | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Test the guest
      ansible.builtin.include_role:
        name: layercost.lab.selftest
      when: selftest_host is defined

# Within the play above, a guest that was brought back would go on as if its step had passed.
- name: Bring back the guests that Ansible has lost, to remove them
  hosts: *guests
  gather_facts: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Forget their errors
      ansible.builtin.meta: clear_host_errors

- name: Remove the guests
  hosts: *guests
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    # The play above brings back only those that failed. Ansible marks the unreachable again at the start of each play.
    - name: Bring back those that did not answer
      ansible.builtin.meta: clear_host_errors

    - name: Remove the guest
      ansible.builtin.include_role:
        name: layercost.lab.selftest
        tasks_from: remove
      when: selftest_host is defined

- name: Report
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Write the report, and fail unless all is well
      ansible.builtin.import_role:
        name: layercost.lab.selftest
        tasks_from: report
