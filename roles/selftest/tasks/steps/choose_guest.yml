---
- name: Choose a guest for the hypervisor that is booted
  layercost.lab.selftest_plan:
    os: "{{ selftest_os }}"
    address: "{{ selftest_address }}"
    guest: "{{ selftest_guest }}"
  register: selftest_plan
