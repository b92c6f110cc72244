---
- name: Make the nodes ready for trials
  ansible.builtin.include_role:
    name: layercost.lab.experiment
    tasks_from: provision_node
  vars:
    experiment_host: "{{ hostvars['localhost'].experiment_plan.hosts[inventory_hostname] }}"
    guest_together: "{{ hostvars['localhost'].experiment_plan.hosts[experiment_host.lease_host].together }}"
    guest_least_disk_size: "{{ experiment_host.guest.disk_size }}"
    guest_most_cpus: "{{ experiment_host.guest.most_cpus }}"
    guest_needed_memory: "{{ experiment_host.guest.needed_memory }}"
    __guest_among: "{{ hostvars['localhost'].experiment_plan.nodes }}"
