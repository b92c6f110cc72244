---
- name: Provision the lab for the runs that are explained
  ansible.builtin.import_playbook: layercost.lab.provision
  vars:
    layercost_experiment:
      stacks:
        - {target: local, runtime: docker, storage: layer, network: nat, client: client}
      workloads:
        - {benchmark: probe, test: [file_create, tcp_rr]}
