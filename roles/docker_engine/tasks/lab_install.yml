---
# For the playbook provision, on a host that exists already. Takes experiment_host.
- name: Provide Docker, unless the local lab has started a private daemon
  ansible.builtin.include_role:
    name: layercost.lab.docker_engine
  when: not experiment_host.in_local_lab
