---
# For the role guest, in each new guest. The guest's system is the lab's own, so the inventory's paths do not apply.
- name: Provide Docker
  ansible.builtin.include_role:
    name: layercost.lab.docker_engine
  vars:
    docker_engine_host: unix:///var/run/docker.sock
    toolbox_state_dir: /var/lib/layercost
