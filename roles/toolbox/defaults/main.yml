---
toolbox_state: present
toolbox_families: [core]
toolbox_state_dir: "{{ layercost_state_dir | default('/var/lib/layercost') }}"
toolbox_docker_hosts: []
toolbox_cache_dir: "{{ lookup('ansible.builtin.env', 'XDG_CACHE_HOME') or '~/.cache' }}/layercost"
toolbox_builder: localhost
toolbox_suite: trixie
toolbox_mirror: http://deb.debian.org/debian
toolbox_repositories: {}
toolbox_recipes: {}
toolbox_images: {}
toolbox_workload_images: {}
toolbox_files: []
toolbox_images_docker_host: unix:///var/run/docker.sock
toolbox_python_requests: false
toolbox_python_keep_own: false
