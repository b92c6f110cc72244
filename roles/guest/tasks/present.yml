---
- name: See what is there
  ansible.builtin.import_tasks: inspect.yml

- name: Check that the host is ready for guests
  ansible.builtin.assert:
    that: __guest_hypervisor is defined
    fail_msg: The role host_{{ guest_info.settings.hypervisor }} must succeed on {{ guest_host }} first, in the same playbook.
    quiet: true

# The role of each system takes the guest as ROLE_guest, which holds its private host key.
- name: Describe the guest to the role of its system # noqa: var-naming[no-jinja]
  ansible.builtin.set_fact:
    "{{ guest_info.system.role }}_guest": "{{ __guest_for_system }}"
  no_log: true

- name: Get the image and the config of the system
  ansible.builtin.include_role:
    name: layercost.lab.{{ guest_info.system.role }}

- name: Make the guest, or change it
  block:
    - name: Let the provider do its part
      ansible.builtin.include_role:
        name: layercost.lab.host_{{ guest_info.settings.hypervisor }}
        tasks_from: guest/present

    - name: Start the guest
      ansible.builtin.import_tasks: control.yml
      vars:
        # New contents go on top of the checkpoint, and not of whatever trials and people have done since.
        __guest_operation: "{{ 'start' if __guest_is_new or __guest_has_contents else 'reset' }}"
      when: __guest_must_run

  rescue:
    - name: Keep the cause for a caller that rescues
      ansible.builtin.set_fact:
        guest_failure:
          task: "{{ ansible_failed_task.name }}"
          is_hidden: "{{ ansible_failed_task.no_log is truthy }}"
          result: "{{ ansible_failed_result }}"
      no_log: true

    - name: Remove what is half made
      layercost.lab.guest_removal:
      delegate_to: "{{ guest_host }}"
      when: __guest_is_unfinished | default(false)

    - name: Stay failed
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }} could not be provided, for the cause above.
          {{ 'Nothing of it is left on its host.' if __guest_is_unfinished | default(false) else '' }}

- name: Complete a new guest
  when: __guest_is_new and not ansible_check_mode
  block:
    - name: Do what the system's config could not
      ansible.builtin.include_role:
        name: layercost.lab.{{ guest_info.system.role }}
        tasks_from: finish

    - name: Provide the runtimes that every guest gets
      ansible.builtin.include_role:
        name: layercost.lab.{{ __guest_runtime_role }}
        tasks_from: lab_guest
      loop: "{{ guest_info.runtime_roles }}"
      loop_control:
        loop_var: __guest_runtime_role

    - name: Keep this state for resets, unless the caller has more to add
      ansible.builtin.import_tasks: checkpoint.yml
      when: guest_contents is falsy

- name: Pause the guest
  ansible.builtin.import_tasks: control.yml
  vars:
    __guest_operation: pause
  when: guest_power == 'paused'

- name: Say whether the checkpoint has the caller's contents
  ansible.builtin.set_fact:
    guest_is_current: "{{ __guest_has_contents }}"
