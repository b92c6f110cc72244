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

    - name: Keep a guest's place in the cluster for resets
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: checkpoint
      vars:
        guest_contents: "{{ __experiment_guest_contents }}"
      when: experiment_host.guest is truthy and (kubernetes_joined | default({}) is changed or kubernetes_images is changed)
