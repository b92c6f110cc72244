---
- name: Check the variables
  ansible.builtin.import_playbook: parts/check_variables.yml

- name: Prepare the hosts that run no Linux
  ansible.builtin.import_playbook: parts/appliances.yml

- name: Remove all that the collection made
  # A pattern, since naming a group that the inventory lacks gives a warning.
  hosts: ~lab_(metal|guests|kvm|xen|hyperv|esxi|clients|local)$
  gather_facts: false
  become: true
  vars:
    __kinds: "{{ experiment_cleanup.host.hypervisors | map(attribute='kind') }}"
    __is_own_guest: "{{ guest_os | default('') is truthy }}"
  tasks:
    - name: Look for a run
      layercost.lab.host_cleanup:
        only_ask: true
      register: __asked
      when: not __is_own_guest

    # Its client, or a virtual machine of the user's, holds no lease of its own just now.
    - name: Touch no host while a run is measuring on any # noqa: run-once[task]
      ansible.builtin.fail:
        msg: "{{ __refusals | join(' ') }}"
      vars:
        __refusals: "{{ ansible_play_hosts | map('extract', hostvars, '__asked') | map(attribute='refusal', default='') | select }}"
      when: __refusals is truthy
      run_once: true

    - name: Remove the namespace from the user's cluster, whose nodes may all be guests
      ansible.builtin.include_role:
        name: layercost.lab.kubernetes
        tasks_from: remove_namespace
      when:
        - __is_own_guest
        - inventory_hostname in (groups.lab_kubernetes | default([]))[:1]
        - kubernetes_kubeconfig | default('') is truthy

    - name: Leave the lab's own guests to their hosts
      ansible.builtin.meta: end_host
      when: __is_own_guest

    - name: End the trials
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: cleanup

    # Its pods may be those of the run that another node refused for.
    - name: Remove the namespace, or the cluster that the lab made
      when:
        - experiment_cleanup.host.node is truthy
        - groups.lab_kubernetes | map('extract', hostvars) | map(attribute='experiment_cleanup', default={}) | select('failed') | list is falsy
      block:
        - name: Remove it
          ansible.builtin.include_role:
            name: layercost.lab.kubernetes
          vars:
            kubernetes_state: absent

      rescue:
        - name: Go on with the rest
          ansible.builtin.set_fact:
            __cluster_failure: "{{ ansible_failed_result.msg | default('') }}"

    - name: Restore what was tuned
      ansible.builtin.include_role:
        name: layercost.lab.host_tuning
      vars:
        host_tuning_state: absent
      when: not experiment_cleanup.host.is_appliance

    - name: Find out whether Xen runs
      layercost.lab.boot_info:
      register: __booted
      when: "'xen' in __kinds"

    # Under plain Linux, host_xen removes the files of Xen's guests itself.
    - name: Remove the guests
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: remove_all
      vars:
        guest_hypervisor: "{{ __kind }}"
      loop: "{{ __kinds }}"
      loop_control: &kind
        loop_var: __kind
      when: __kind != 'xen' or __booted.boot == 'xen'

    - name: Remove their pool and network
      ansible.builtin.include_role:
        name: layercost.lab.host_{{ __kind }}
      vars:
        host_esxi_state: absent
        host_hyperv_state: absent
        host_kvm_state: absent
      loop: "{{ __kinds | difference(['xen']) }}"
      loop_control: *kind

    - name: Leave a host that runs no Linux, and so has nothing else
      ansible.builtin.meta: end_host
      when: experiment_cleanup.host.is_appliance

    - name: Remove data, containers and toolboxes
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: teardown

    - name: Remove the local lab
      ansible.builtin.include_role:
        name: layercost.lab.local_lab
      vars:
        local_lab_state: absent
      when: experiment_cleanup.host.has_private_docker

    - name: Restore the boot entry, last because that may reboot
      ansible.builtin.include_role:
        name: layercost.lab.host_xen
      vars:
        host_xen_state: absent
      when: "'xen' in __kinds"

    - name: Fail if something stays in the cluster
      ansible.builtin.fail:
        msg: "All else is removed, but not what the lab has in Kubernetes. {{ __cluster_failure }}"
      when: __cluster_failure is defined
