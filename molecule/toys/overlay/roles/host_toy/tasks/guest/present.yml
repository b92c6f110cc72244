---
- name: Compare the guest with what it should be
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: decide
  vars:
    __guest_wanted:
      creation_hash: "{{ __guest_creation_hash }}"
      definition: toy
      disk_settings: [cpus, memory, disk_size]

- name: Make the guest anew
  when: __guest_needs_disks and not ansible_check_mode
  block:
    - name: Remove the old guest
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: remove_old

    - name: Make its directory
      ansible.builtin.file:
        path: "{{ guest_info.places.directory }}"
        state: directory
        mode: "0700"
      delegate_to: "{{ guest_host }}"

    - name: Write how it boots, and what it is
      ansible.builtin.template:
        src: "{{ item }}.j2"
        dest: "{{ guest_info.places.directory }}/{{ item }}"
        mode: "0600"
      loop: [boot, record.json]
      delegate_to: "{{ guest_host }}"
