---
- name: Tune a made-up machine that two hosts share, of which one asks for nothing
  hosts: local:client
  gather_facts: false
  become: true
  vars:
    __host_tuning_root: "{{ layercost_data_dir }}/layercost-tree"
    asks: "{{ inventory_hostname == 'local' }}"
  environment:
    PATH: "{{ __host_tuning_root }}/bin:/usr/bin:/bin"
  pre_tasks:
    - name: Make its sys and proc
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/make_tree.sh", "{{ __host_tuning_root }}"]
        creates: "{{ __host_tuning_root }}"
      when: asks
  roles:
    - role: layercost.lab.host_tuning
      host_tuning_governor: "{{ 'performance' if asks else '' }}"
      host_tuning_turbo: "{{ false if asks else '' }}"
      host_tuning_swap: "{{ false if asks else none }}"
