---
- name: Look for a record, which needs no Python
  ansible.builtin.raw: test ! -e {{ (host_tuning_state_dir ~ '/layercost-tuning') | quote }} || echo layercost-record-found
  register: __host_tuning_record
  changed_when: false
  check_mode: false
  when: __host_tuning_asked is falsy

- name: Tune the host, or restore it
  ansible.builtin.include_tasks: tune.yml
  when: __host_tuning_asked is truthy or 'layercost-record-found' in __host_tuning_record.stdout
