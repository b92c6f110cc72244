---
- name: Note what the guest is made from, and what can change later
  ansible.builtin.set_fact:
    __guest_hyperv_creation_hash: "{{ [__guest_creation_hash, __guest_blueprint.kvp, __guest_blueprint.firmware] | to_json | hash('sha256') }}"
    __guest_hyperv_definition: "{{ [__guest_blueprint.release, __guest_blueprint.secure_boot] | to_json | hash('sha256') }}"

- name: Decide what is due
  ansible.builtin.set_fact:
    __guest_needs_disks: >-
      {{ guest_info.creation_hash != __guest_hyperv_creation_hash or guest_info.differences | intersect(['disk_size', 'preallocation']) is truthy }}
    __guest_needs_definition: "{{ guest_info.definition != __guest_hyperv_definition or guest_info.differences is truthy }}"
    __guest_is_unfinished: "{{ guest_info.contents is none }}"

- name: Say that the guest would change
  layercost.lab.display:
    msg: "{{ inventory_hostname }} would be {{ 'made anew' if __guest_needs_disks else 'restarted with its new settings' }}."
  changed_when: true
  when: ansible_check_mode and (__guest_needs_disks or __guest_needs_definition)

- name: Change the guest
  when: not ansible_check_mode and (__guest_needs_disks or __guest_needs_definition)
  block:
    - name: Replace the disks
      ansible.builtin.include_tasks: disks.yml
      when: __guest_needs_disks

    - name: Shut the guest down, since Hyper-V changes its processors and memory only then
      ansible.builtin.import_tasks: ../control.yml
      vars:
        __guest_operation: shut_down
      when: not __guest_needs_disks

    - name: Define the virtual machine
      layercost.lab.hyperv_vm:
        settings: "{{ guest_info.settings }}"
        blueprint: "{{ __guest_blueprint }}"
        creation_hash: "{{ __guest_hyperv_creation_hash }}"
        definition: "{{ __guest_hyperv_definition }}"
      delegate_to: "{{ guest_host }}"
      # A guest may take over another's port.
      throttle: 1
