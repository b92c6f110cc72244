---
# A lab of the scenario's own, so that it can break and remove it.
own_lab:
  hosts:
    engine:
      layercost_netns: lctest-engine
      layercost_lab_address: 10.213.1.10
      local_lab_docker: true
      local_lab_storage_drivers: [vfs]
    peer:
      layercost_netns: lctest-peer
      layercost_lab_address: 10.213.1.20
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    layercost_switch: lctest-own-switch
    layercost_data_dir: /var/lib/layercost-test/layercost-own
