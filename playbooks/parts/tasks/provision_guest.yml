---
- name: Provision a guest of the present stage
  vars:
    experiment_host: "{{ hostvars['localhost'].experiment_plan.hosts[inventory_hostname] }}"
    guest_together: "{{ hostvars['localhost'].experiment_plan.hosts[guest_host].together }}"
    guest_least_disk_size: "{{ experiment_host.guest.disk_size }}"
    guest_most_cpus: "{{ experiment_host.guest.most_cpus }}"
    guest_needed_memory: "{{ experiment_host.guest.needed_memory }}"
    __guest_among: "{{ hostvars['localhost'].experiment_plan.guests }}"
  block:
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

      # If every guest fails, the playbook may end here.
      always:
        - name: Let other runs measure
          layercost.lab.lease:
            state: released
          delegate_to: "{{ guest_host }}"
