---
docker_storage_state: present
docker_storage_variants: [layer, volume, bind]
docker_storage_docker_host: "{{ layercost_docker_host | default('unix:///var/run/docker.sock') }}"
docker_storage_image: ""
docker_storage_bind_dir: "{{ layercost_data_dir | default('/var/lib/layercost') }}/layercost-work"
