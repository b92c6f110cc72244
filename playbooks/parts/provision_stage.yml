---
- name: Provision the hosts
  hosts: >-
    {{ hostvars['localhost'].experiment_plan.existing | default([]) + hostvars['localhost'].experiment_plan.standby.existing | default([]) }}
  gather_facts: false
  become: true
  vars:
    experiment_host: &host "{{ hostvars['localhost'].experiment_plan.hosts[inventory_hostname] }}"
    __has_guests: "{{ inventory_hostname in hostvars['localhost'].experiment_plan.hypervisors }}"
    __kind: "{{ experiment_host.hypervisor.kind if __has_guests else '' }}"
  tasks:
    - name: Let the controller only stand by
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.existing

    - name: Make sure that a host of guests has Python
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: python
      when: __kind in ['kvm', 'xen'] and not experiment_host.has_private_docker

    - name: Check that KVM works, before anything is installed
      ansible.builtin.include_role:
        name: layercost.lab.host_kvm
        tasks_from: check
      when: __kind == 'kvm'

    - name: Make the local lab
      ansible.builtin.include_role:
        name: layercost.lab.local_lab
      vars:
        local_lab_docker: "{{ experiment_host.is_target }}"
        local_lab_storage_drivers: "{{ experiment_host.daemons | map(attribute='storage_driver') | select }}"
        local_lab_libvirt: "{{ __has_guests }}"
        local_lab_ssh_doors: "{{ experiment_host.guest_addresses }}"
        local_lab_routes: "{{ experiment_host.routes }}"
      when: experiment_host.has_private_docker

    - name: Provide Docker
      ansible.builtin.include_role:
        name: layercost.lab.docker_engine
      when: experiment_host.daemons is truthy and not experiment_host.has_private_docker

    - name: Tune the host, if that is asked for
      ansible.builtin.include_role:
        name: layercost.lab.host_tuning
      when: experiment_host.lease_host == inventory_hostname and __kind in ['', 'kvm'] and not experiment_host.is_appliance

    - name: Provide the hypervisor
      ansible.builtin.include_role:
        name: layercost.lab.host_{{ __kind }}
      when: __has_guests

    - name: Provide what the trials need
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: provision
      when: not experiment_host.is_appliance

    - name: Try the meters
      ansible.builtin.include_role:
        name: layercost.lab.monitor
      when: experiment_host.has_meter

- name: Provision the guests
  hosts: >-
    {{ hostvars['localhost'].experiment_plan.guests | default([]) + hostvars['localhost'].experiment_plan.standby.guests | default([]) }}
  gather_facts: false
  become: true
  vars:
    experiment_host: *host
    guest_together: "{{ hostvars['localhost'].experiment_plan.hosts[guest_host].together }}"
    guest_least_disk_size: "{{ experiment_host.guest.disk_size }}"
  tasks:
    - name: Let the controller only stand by
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.guests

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
          loop: "{{ range(ansible_play_hosts_all | length) | list }}"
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
  hosts: >-
    {{ hostvars['localhost'].experiment_plan.nodes | default([]) + hostvars['localhost'].experiment_plan.standby.nodes | default([]) }}
  gather_facts: false
  become: true
  vars:
    experiment_host: *host
    guest_together: "{{ hostvars['localhost'].experiment_plan.hosts[experiment_host.lease_host].together }}"
    guest_least_disk_size: "{{ experiment_host.guest.disk_size }}"
  tasks:
    - name: Let the controller only stand by
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.nodes

    - name: Make the nodes ready for pods
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: provision_node

- name: Free the machines that are still held for their guests
  hosts: >-
    {{ hostvars['localhost'].experiment_plan.hypervisors | default([]) + hostvars['localhost'].experiment_plan.standby.hypervisors | default([]) }}
  gather_facts: false
  become: true
  tasks:
    - name: Let other runs measure
      layercost.lab.lease:
        state: released
      when: inventory_hostname in hostvars['localhost'].experiment_plan.hypervisors
