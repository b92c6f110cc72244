---
- name: Have the guest {{ __guest_operation | replace('_', ' ') }}
  layercost.lab.guest_control:
    operation: "{{ __guest_operation }}"
    beside: "{{ guest_info.beside }}"
    contents: "{{ guest_contents }}"
  delegate_to: "{{ lookup('layercost.lab.step_host') }}"
  loop: "{{ range(100) | list }}"
  loop_control:
    loop_var: __guest_visit
    label: "{{ __guest_operation }}"
    break_when: not __guest_step.more | default(false)
  register: __guest_step
