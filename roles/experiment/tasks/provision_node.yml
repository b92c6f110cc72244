---
- name: Keep other runs from measuring while guests start
  layercost.lab.lease:
    state: taken
    wait: "{{ experiment_lease_wait }}"
  delegate_to: "{{ experiment_host.lease_host }}"
  when: experiment_host.guest is truthy

- name: Wake a guest that the lab made
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: start
  when: experiment_host.guest is truthy and not ansible_check_mode

- name: Provide the cluster
  ansible.builtin.include_role:
    name: layercost.lab.kubernetes

- name: Provide what its pods need
  when: not ansible_check_mode
  block:
    - name: Find the toolboxes on the controller
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: name
      vars:
        toolbox_families: "{{ experiment_host.pods.toolboxes }}"
        toolbox_workload_images: "{{ experiment_host.images }}"
        toolbox_architecture: "{{ kubernetes_info.architecture }}"

    - name: Make images of them, and a claim
      ansible.builtin.include_role:
        name: layercost.lab.kubernetes
        tasks_from: trials
      vars:
        __kubernetes_toolboxes: "{{ experiment_host.pods.toolboxes | map('extract', toolbox_archives | default({})) }}"
        __kubernetes_storage: "{{ experiment_host.pods.storage }}"

    # By what it holds and not by what changed, since an earlier provision may have ended before this.
    - name: Keep a guest's place in the cluster for resets
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: checkpoint
      vars:
        __experiment_node_needs:
          node: "{{ kubernetes_checksums | default([]) }}"
          images: "{{ experiment_host.pods.toolboxes | sort | map('extract', toolbox_archives | default({}), 'sha256') }}"
          claim: "{{ 'claim' in experiment_host.pods.storage }}"
        guest_contents: "{{ __experiment_guest_contents }} {{ __experiment_node_needs | to_json(sort_keys=true) | hash('sha256') }}"
      when: experiment_host.guest is truthy and guest_info.contents != guest_contents
