---
- name: Check the variables and the command line
  ansible.builtin.import_playbook: parts/check_variables.yml
  vars:
    __limit: refused

- name: Find the costs to explain
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: always
  tasks:
    - name: Read the run
      layercost.lab.explain:
        run: "{{ layercost_run | default('') }}"
        resume: "{{ layercost_resume | default('') }}"
        results_dir: "{{ layercost_results_dir | default('results') }}"
      register: __explained

    - name: Have the plan made from that run
      ansible.builtin.set_fact:
        __experiment_explains: "{{ __explained.run }}"

    - name: Add the copies of guests to the inventory # noqa: args[module]
      ansible.builtin.add_host: "{{ item }}"
      loop: "{{ __explained.copies }}"
      loop_control:
        label: "{{ item.name }}"
      changed_when: false

- name: Measure the costs again, each without one mechanism
  ansible.builtin.import_playbook: site.yml
  when: hostvars['localhost'].__explained.has_work

# A playbook ends when a play loses all of its hosts, so the copies' own hosts are in both of these.
- name: Bring back the copies of guests that Ansible has lost, to remove them
  hosts: &copies "{{ hostvars['localhost'].__explained.copies_and_hosts | default([]) }}"
  gather_facts: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: always
  tasks:
    - name: Forget their errors
      ansible.builtin.meta: clear_host_errors

- name: Remove the copies of guests
  hosts: *copies
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: always
  tasks:
    # The play above brings back only those that failed. Ansible marks the unreachable again at the start of each play.
    - name: Bring back those that did not answer
      ansible.builtin.meta: clear_host_errors

    - name: Remove the copy
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: absent
      when: inventory_hostname in groups.layercost_guest_copies
