---
- name: Reboot
  block:
    - name: Keep other runs off the machine, and shut the lab's guests down
      layercost.lab.prepare_reboot:
        lease_wait: "{{ experiment_lease_wait }}"

    - name: Make sure that the host has Python
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: python

    - name: Find out which hypervisor the host switches to and from
      layercost.lab.lab_host_info:
      register: experiment_lab_host

    - name: Say what takes the time
      layercost.lab.display:
        msg: Rebooting {{ inventory_hostname }} into {{ experiment_lab_host.boot_titles[experiment_next_boot] }}.

    - name: Boot the entry, and check what runs
      ansible.builtin.include_role:
        name: layercost.lab.{{ (experiment_lab_host.providers | selectattr('can_switch') | first).role }}
        tasks_from: lab_boot

    - name: Note the new boot
      layercost.lab.boot_info:
      register: experiment_boot

  # Or the playbook could end here, with no report of the trials so far.
  rescue:
    - name: Leave the machine's other stages for a resume
      ansible.builtin.set_fact:
        experiment_boot:
          boot: null
          cause: "{{ ansible_failed_result.msg | default('The reboot failed') }}"
