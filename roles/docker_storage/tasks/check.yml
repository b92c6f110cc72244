---
# In check mode, an earlier role may not have made the engine or the image yet.
- name: Check that the engine answers
  ansible.builtin.assert:
    that: __docker_storage_found.answers or ansible_check_mode
    fail_msg: No Docker engine answers at {{ docker_storage_docker_host }}.
    quiet: true

- name: Check the data container's image
  when: "'data_container' in docker_storage_variants"
  block:
    - name: Check that an image is named
      ansible.builtin.assert:
        that: docker_storage_image is truthy
        fail_msg: The variant data_container needs docker_storage_image.
        quiet: true

    - name: Check that the engine has the image
      ansible.builtin.assert:
        that: ansible_check_mode or __docker_storage_found.image_id is truthy
        fail_msg: The engine at {{ docker_storage_docker_host }} lacks the image {{ docker_storage_image }}, and the role never pulls.
        quiet: true

- name: Refuse a foreign volume
  ansible.builtin.fail:
    msg: The volume {{ item }} exists without the label {{ __docker_storage_label }}, so it is not the lab's. Remove it yourself.
  loop: "{{ __docker_storage_found.volumes | rejectattr('is_ours') | map(attribute='name') | intersect(__docker_storage_volumes) }}"

- name: Refuse a foreign container
  ansible.builtin.fail:
    msg: The container {{ item }} exists without the label {{ __docker_storage_label }}, so it is not the lab's. Rename or remove it.
  loop: "{{ __docker_storage_found.containers | rejectattr('is_ours') | map(attribute='name') | intersect(__docker_storage_containers) }}"
