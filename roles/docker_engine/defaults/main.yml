---
docker_engine_host: "{{ layercost_docker_host | default('unix:///var/run/docker.sock') }}"
docker_engine_allow_disruption: "{{ layercost_allow_disruption | default(false) }}"
docker_engine_rpm_mirror: https://download.docker.com/linux
docker_engine_rpm_key_fingerprint: 060A 61C5 1B55 8A7F 742B 77AA C52F EB6B 621E 9F35
