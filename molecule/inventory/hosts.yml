---
# The lab that the scenarios share. It has the shape of inventories/local, and none of its names or paths.
lab_metal:
  hosts:
    local:

lab_clients:
  hosts:
    client:

lab_local:
  hosts:
    local:
      layercost_netns: lctest-local
      layercost_lab_address: 10.213.0.10
      layercost_macvlan_parent: lab0
      layercost_macvlan_address: 10.213.0.110/24
      layercost_docker_host: unix:///run/layercost-docker/lctest-local/default/docker.sock
      local_lab_docker: true
      lab_image: lctest-busybox
      lab_image_archive: /var/lib/layercost-test/busybox.tar
    client:
      layercost_netns: lctest-client
      layercost_lab_address: 10.213.0.20
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    layercost_machine: local
    # Other tests run beside these.
    monitor_quiet_wait: 0
    monitor_repeats: 0
    layercost_switch: lctest-switch
    layercost_data_dir: /var/lib/layercost-test
    layercost_state_dir: /var/lib/layercost-test
    layercost_lease_dir: /run/layercost-test
    experiment_results_dir: /var/lib/layercost-test/results
