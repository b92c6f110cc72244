---
- name: Keep other runs from measuring while guests start
  layercost.lab.lease:
    state: taken
    wait: "{{ experiment_lease_wait }}"
  delegate_to: "{{ guest_host }}"

- name: Provide the guest
  ansible.builtin.include_role:
    name: layercost.lab.guest
  vars:
    guest_power: unchanged
    guest_contents: "{{ __experiment_guest_contents }}"

- name: Give it what the trials need, unless its checkpoint has that
  when: not guest_is_current and not ansible_check_mode
  block:
    - name: Provision it like any target
      ansible.builtin.include_tasks: provision.yml
      vars:
        toolbox_state_dir: "{{ experiment_host.state_dir }}"

    - name: Keep this state for resets
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: checkpoint
      vars:
        guest_contents: "{{ __experiment_guest_contents }}"
