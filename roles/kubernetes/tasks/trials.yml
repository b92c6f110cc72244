---
# After main.yml. Takes __kubernetes_toolboxes, a list of archives, and __kubernetes_storage.
- name: Give the node its images
  layercost.lab.kubernetes_image:
    toolbox: "{{ item.archive }}"
    sha256: "{{ item.sha256 }}"
    registry: "{{ __kubernetes_cluster.registry or omit }}"
    auth_file: "{{ kubernetes_info.auth_file or omit }}"
    verify: "{{ kubernetes_registry_verify }}"
  loop: "{{ __kubernetes_toolboxes }}"
  loop_control:
    label: "{{ item.archive | basename }}"

- name: Give it a claim
  ansible.builtin.include_tasks: claim.yml
  when: "'claim' in __kubernetes_storage"
