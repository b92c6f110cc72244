---
- name: Remove the guest under the lease
  block:
    - name: Remove the guest
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: absent

    - name: Check that nothing of it is left
      layercost.lab.guest_removal:
      check_mode: true
      delegate_to: "{{ selftest_host }}"
      register: __selftest_left
      failed_when: __selftest_left is failed or __selftest_left is changed

  always:
    - name: Let runs measure
      layercost.lab.lease:
        state: released
      delegate_to: "{{ selftest_host }}"
