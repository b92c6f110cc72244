---
- name: Check that there is a host to test
  ansible.builtin.assert:
    that:
      - selftest_candidates is truthy
      - __selftest_wanted is subset(selftest_candidates)
    fail_msg: >-
      The selftest needs hosts in a hypervisor's group, such as lab_kvm, and selftest_hosts may name only those.
      This inventory has {{ selftest_candidates | join(', ') or 'none. Name yours with -i' }}.
    quiet: true

- name: Say which hosts are tested
  ansible.builtin.set_fact:
    selftest_chosen: "{{ __selftest_wanted | unique or selftest_candidates }}"
