---
# For the role guest, on the guest.
- name: Sum up what the guest should be
  ansible.builtin.set_fact:
    __host_esxi_creation_hash: >-
      {{ [__guest_creation_hash, __guest_blueprint.guestinfo, __guest_blueprint.firmware] | to_json(sort_keys=true) | hash('sha256') }}
    __host_esxi_definition: "{{ ['cpus', 'memory', 'mac', 'options'] | map('extract', guest_info.settings) | to_json(sort_keys=true) }}"

- name: Compare the guest with that
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: decide
  vars:
    __guest_wanted:
      creation_hash: "{{ __host_esxi_creation_hash }}"
      definition: "{{ __host_esxi_definition }}"
      disk_settings: [datastore, disk_bus, disk_size]

- name: Make the guest anew
  ansible.builtin.include_tasks: guest/create.yml
  when: __guest_needs_disks and not ansible_check_mode

- name: Give it its settings
  when: (__guest_needs_disks or __guest_needs_definition) and not ansible_check_mode
  block:
    - name: Shut the guest down, since ESXi changes these only while it is off
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: shut_down
      when: not __guest_needs_disks

    - name: Set the CPUs, the memory and the NIC
      layercost.lab.provider_call:
        provider: esxi
        call: define_guest
        desired:
          settings: "{{ guest_info.settings }}"
          definition: "{{ __host_esxi_definition }}"
      delegate_to: "{{ guest_host }}"
