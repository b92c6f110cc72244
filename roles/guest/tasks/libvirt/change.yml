---
- name: Make the directory of images
  ansible.builtin.file:
    path: "{{ guest_info.places.images }}"
    state: directory
    mode: "0711"
  delegate_to: "{{ guest_host }}"

- name: Put the images on the host
  ansible.builtin.copy:
    src: "{{ item.path }}"
    # The name says what the file holds. AppArmor follows a backing file only if it has a disk's ending.
    dest: "{{ guest_info.places.images }}/{{ item.sha256 }}.img"
    force: false
    # A disk image may hold the user's own data. libvirt hands it to QEMU's user as a guest starts.
    mode: "{{ '0600' if item == __guest_blueprint.disk else '0644' }}"
  loop: "{{ [__guest_blueprint.disk, __guest_blueprint.kernel, __guest_blueprint.initrd] | select }}"
  loop_control:
    label: "{{ item.path }}"
  delegate_to: "{{ guest_host }}"
  # Guests of one system share their files.
  throttle: 1

- name: Replace the disks
  when: __guest_needs_disks
  block:
    - name: Check that new disks fit, while the old guest is still there
      layercost.lab.guest_disks: &disks
        directory: "{{ guest_info.places.directory }}"
        creation_hash: "{{ __guest_creation_hash }}"
        base: "{{ guest_info.places.images ~ '/' ~ __guest_blueprint.disk.sha256 ~ '.img' if __guest_blueprint.disk else omit }}"
        base_format: "{{ __guest_blueprint.disk.format | default(omit) }}"
        system_size: "{{ guest_info.settings.system_disk_size }}"
        data_size: "{{ guest_info.settings.disk_size }}"
        preallocation: "{{ guest_info.settings.preallocation }}"
        seed_label: "{{ __guest_blueprint.seed.label | default(omit) }}"
        seed_files: "{{ __guest_blueprint.seed.files | default(omit) }}"
        fw_cfg: "{{ __guest_blueprint.fw_cfg.values() | list }}"
      delegate_to: "{{ guest_host }}"
      check_mode: true
      changed_when: false
      when: guest_info.power != 'absent'

    - name: Remove the old guest
      ansible.builtin.import_tasks: remove_old.yml

    - name: Make the disks
      layercost.lab.guest_disks: *disks
      delegate_to: "{{ guest_host }}"

- name: Shut the guest down, since libvirt applies a new definition only at a start
  ansible.builtin.import_tasks: shut_down.yml
  when: not __guest_needs_disks

- name: Define the domain
  ansible.builtin.include_tasks: libvirt/define.yml
  vars:
    # Given to an include, this also overrules an interpreter that was set as a fact.
    ansible_python_interpreter: "{{ __guest_hypervisor.python }}"
