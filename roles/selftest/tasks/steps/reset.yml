---
- name: Reset the guest
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: reset

- name: Look at its boot
  ansible.builtin.import_tasks: ../new_boot.yml

- name: Check that both files are gone
  ansible.builtin.raw: >-
    sh -c 'grep -q " /var/lib/layercost " /proc/mounts || { echo The data disk is not mounted.; exit 1; };
    for file in {{ __selftest_files }}; do [ ! -e $file ] || { echo $file outlasted the reset.; exit 1; }; done'
  changed_when: false
  timeout: "{{ __selftest_patience }}"
