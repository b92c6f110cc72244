---
# For the playbook provision, on all nodes together. Takes experiment_host, and sets kubernetes_node_contents.
- name: Provide the cluster
  ansible.builtin.include_role:
    name: layercost.lab.kubernetes
  vars:
    __kubernetes_has_autoscaler: "{{ experiment_host.runtimes.kubernetes.has_autoscaler }}"

- name: Provide what its pods need
  when: not ansible_check_mode
  vars:
    __kubernetes_needs: "{{ experiment_host.runtimes.kubernetes }}"
  block:
    - name: Find the toolboxes on the controller
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: name
      vars:
        toolbox_families: "{{ __kubernetes_needs.toolboxes }}"
        toolbox_workload_images: "{{ experiment_host.images }}"
        toolbox_architecture: "{{ kubernetes_info.architecture }}"

    - name: Make images of them, and a claim
      ansible.builtin.include_tasks: trials.yml
      vars:
        __kubernetes_toolboxes: "{{ __kubernetes_needs.toolboxes | map('extract', toolbox_archives | default({})) }}"
        __kubernetes_storage: "{{ __kubernetes_needs.storage }}"

    - name: Say what the node now holds, for the checkpoint of a guest
      ansible.builtin.set_fact:
        kubernetes_node_contents:
          node: "{{ kubernetes_checksums | default([]) }}"
          images: "{{ __kubernetes_needs.toolboxes | sort | map('extract', toolbox_archives | default({}), 'sha256') }}"
          claim: "{{ 'claim' in __kubernetes_needs.storage }}"
