---
# For the role guest, on the guest.
- name: Note what the guest is made from, and what can change later
  ansible.builtin.set_fact:
    __host_hyperv_creation_hash: "{{ [__guest_creation_hash, __guest_blueprint.kvp, __guest_blueprint.firmware] | to_json | hash('sha256') }}"
    __host_hyperv_definition: "{{ [__guest_blueprint.release, __guest_blueprint.secure_boot] | to_json | hash('sha256') }}"

- name: Compare the guest with that
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: decide
  vars:
    __guest_wanted:
      creation_hash: "{{ __host_hyperv_creation_hash }}"
      definition: "{{ __host_hyperv_definition }}"
      disk_settings: [disk_size, preallocation]

- name: Change the guest
  when: not ansible_check_mode and (__guest_needs_disks or __guest_needs_definition)
  block:
    - name: Replace the disks
      ansible.builtin.include_tasks: guest/disks.yml
      when: __guest_needs_disks

    - name: Shut the guest down, since Hyper-V changes its processors and memory only then
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: shut_down
      when: not __guest_needs_disks

    - name: Define the virtual machine
      layercost.lab.hyperv_vm:
        settings: "{{ guest_info.settings }}"
        blueprint: "{{ __guest_blueprint }}"
        creation_hash: "{{ __host_hyperv_creation_hash }}"
        definition: "{{ __host_hyperv_definition }}"
      delegate_to: "{{ guest_host }}"
      # A guest may take over another's port.
      throttle: 1
