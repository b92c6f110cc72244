---
- name: Sum up what the guest should be
  ansible.builtin.set_fact:
    __guest_esxi_creation_hash: "{{ [__guest_creation_hash, __guest_blueprint.guestinfo, __guest_blueprint.firmware] | to_json(sort_keys=true) | hash('sha256') }}"
    __guest_esxi_definition: "{{ ['cpus', 'memory', 'mac', 'options'] | map('extract', guest_info.settings) | to_json(sort_keys=true) }}"

- name: Decide what is due
  ansible.builtin.set_fact:
    __guest_needs_disks: "{{ guest_info.creation_hash != __guest_esxi_creation_hash or guest_info.differences | intersect(__guest_esxi_of_disks) is truthy }}"
    __guest_needs_definition: "{{ guest_info.definition != __guest_esxi_definition or guest_info.differences is truthy }}"
    __guest_is_unfinished: "{{ guest_info.contents is none }}"
  vars:
    __guest_esxi_of_disks: [datastore, disk_bus, disk_size]

- name: Say that the guest would change
  layercost.lab.display:
    msg: "{{ inventory_hostname }} would be {{ 'made anew' if __guest_needs_disks else 'restarted with its new settings' }}."
  changed_when: true
  when: ansible_check_mode and (__guest_needs_disks or __guest_needs_definition)

- name: Make the guest anew
  ansible.builtin.include_tasks: create.yml
  when: __guest_needs_disks and not ansible_check_mode

- name: Give it its settings
  when: (__guest_needs_disks or __guest_needs_definition) and not ansible_check_mode
  block:
    - name: Shut the guest down, since ESXi changes these only while it is off
      ansible.builtin.import_tasks: ../control.yml
      vars:
        __guest_operation: shut_down
      when: not __guest_needs_disks

    - name: Set the CPUs, the memory and the NIC
      layercost.lab.esxi_guest:
        operation: define
        settings: "{{ guest_info.settings }}"
        definition: "{{ __guest_esxi_definition }}"
      delegate_to: "{{ guest_host }}"
