---
# Each play also has bystanders, which leave it at once. Without them, a play that lost all of its hosts would end
# the playbook while other machines have work. See with_bystanders in plugins/plugin_utils/engine/run/play_vars.py.
- name: Provision the hosts
  hosts: "{{ hostvars['localhost'].experiment_plan.plays.existing | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  vars:
    experiment_host: "{{ hostvars['localhost'].experiment_plan.hosts[inventory_hostname] }}"
  tasks:
    - name: Pass over a bystander
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.existing

    - name: Provide the runtimes, the hypervisor and the toolboxes
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: provision_host

- name: Provision the guests
  hosts: "{{ hostvars['localhost'].experiment_plan.plays.guests | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Pass over a bystander
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.guests

    - name: Provide the guests
      ansible.builtin.import_tasks: tasks/provision_guest.yml

- name: Provision the cluster
  hosts: "{{ hostvars['localhost'].experiment_plan.plays.nodes | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Pass over a bystander
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.nodes

    - name: Provide the cluster
      ansible.builtin.import_tasks: tasks/provision_node.yml

- name: Free the machines that are still held for their guests
  hosts: "{{ hostvars['localhost'].experiment_plan.plays.hypervisors | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Let other runs measure
      layercost.lab.lease:
        state: released
      when: inventory_hostname in hostvars['localhost'].experiment_plan.hypervisors
