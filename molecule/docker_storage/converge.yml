---
- name: Prepare every storage variant
  hosts: local
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.docker_storage
      docker_storage_variants: [layer, volume, bind, data_container, tmpfs]
      docker_storage_image: "{{ lab_image }}"
  post_tasks:
    - name: Check that one filesystem is not flagged
      ansible.builtin.assert:
        that: docker_storage_bind_on_other_filesystem is false
