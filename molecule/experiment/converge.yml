---
- name: Provision the lab for every variant
  ansible.builtin.import_playbook: layercost.lab.provision
  vars:
    layercost_experiment:
      stacks:
        - target: local
          runtime: [native, docker]
          storage: [layer, volume, bind, data_container, tmpfs]
          network: [host, nat, macvlan]
          client: client
        - {target: local, runtime: docker, storage_driver: vfs, suites: [disk]}
      workloads:
        - {benchmark: iozone}
        - {benchmark: netperf}
