---
- name: Write the report
  layercost.lab.selftest_report:
    path: "{{ selftest_report }}"
    hosts: "{{ selftest_chosen }}"
    steps: "{{ __selftest_all }}"
    versions: "{{ dict(__selftest_collections | zip(__selftest_versions)) | combine({'ansible-core': ansible_version.full}) }}"
  vars:
    __selftest_versions: "{{ query('community.general.collection_version', *__selftest_collections) }}"
  register: __selftest_written

- name: Fail unless a host passed and none failed
  ansible.builtin.fail:
    msg: >-
      {{ 'The selftest failed on ' ~ __selftest_failed | join(', ') if __selftest_failed else 'No host could be tested' }}.
      The report is in {{ __selftest_written.path }}.
  vars:
    __selftest_failed: "{{ __selftest_written.hosts.failed }}"
  when: __selftest_failed is truthy or __selftest_written.hosts.passed is falsy

- name: Say where the report is
  layercost.lab.display:
    msg: The selftest passed. The report is in {{ __selftest_written.path }}.
