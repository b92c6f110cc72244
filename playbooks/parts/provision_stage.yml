---
# Each play also has bystanders, which leave it at once. Without them, a play that lost all of its hosts would end
# the playbook while other machines have work. See with_bystanders in plugins/plugin_utils/engine/run/play_vars.py.
- name: Provision the hosts
  hosts: "{{ hostvars['localhost'].experiment_plan.plays.existing | default([]) }}"
  gather_facts: false
  become: true
  vars:
    experiment_host: &host "{{ hostvars['localhost'].experiment_plan.hosts[inventory_hostname] }}"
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
  vars:
    experiment_host: *host
    guest_together: "{{ hostvars['localhost'].experiment_plan.hosts[guest_host].together }}"
    guest_least_disk_size: "{{ experiment_host.guest.disk_size }}"
    __guest_among: "{{ hostvars['localhost'].experiment_plan.guests }}"
  tasks:
    - name: Pass over a bystander
      ansible.builtin.meta: end_host
      when: inventory_hostname not in __guest_among

    - name: Find out which guests fit in memory together
      ansible.builtin.import_role:
        name: layercost.lab.guest
        tasks_from: inspect

    - name: Provide the guests under their machine's lease
      block:
        - name: Provide those side by side, one wave after another
          ansible.builtin.include_role:
            name: layercost.lab.experiment
            tasks_from: provision_guest
          loop: "{{ range(__guest_among | length) | list }}"
          loop_control:
            loop_var: __wave
          when: __wave == guest_info.wave

      # If every guest fails, the playbook ends with this play.
      always:
        - name: Let other runs measure
          layercost.lab.lease:
            state: released
          delegate_to: "{{ guest_host }}"

- name: Provision the cluster
  hosts: "{{ hostvars['localhost'].experiment_plan.plays.nodes | default([]) }}"
  gather_facts: false
  become: true
  vars:
    experiment_host: *host
    guest_together: "{{ hostvars['localhost'].experiment_plan.hosts[experiment_host.lease_host].together }}"
    guest_least_disk_size: "{{ experiment_host.guest.disk_size }}"
    __guest_among: "{{ hostvars['localhost'].experiment_plan.nodes }}"
  tasks:
    - name: Pass over a bystander
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.nodes

    - name: Make the nodes ready for trials
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: provision_node

- name: Free the machines that are still held for their guests
  hosts: "{{ hostvars['localhost'].experiment_plan.plays.hypervisors | default([]) }}"
  gather_facts: false
  become: true
  tasks:
    - name: Let other runs measure
      layercost.lab.lease:
        state: released
      when: inventory_hostname in hostvars['localhost'].experiment_plan.hypervisors
