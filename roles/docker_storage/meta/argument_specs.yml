---
argument_specs:
  main:
    short_description: Make the storage that Docker stacks use
    description:
      - Makes the volume, the bind directory and the data container that the storage variants need.
      - Sets the fact C(docker_storage_bind_on_other_filesystem), and warns when it is true.
    author: The layercost.lab maintainers
    options:
      docker_storage_state:
        description: V(absent) removes all that the role made, whatever the variants are.
        type: str
        choices: [present, absent]
        default: present
      docker_storage_variants:
        description: The variants to prepare. V(layer) and V(tmpfs) need nothing. One that is taken off the list stays until V(absent).
        type: list
        elements: str
        choices: [layer, volume, bind, data_container, tmpfs]
        default: [layer, volume, bind]
      docker_storage_docker_host:
        description: Where the engine listens.
        type: str
        default: "{{ layercost_docker_host | default('unix:///var/run/docker.sock') }}"
      docker_storage_image:
        description: The image of the data container, needed only for that variant. The engine must have it already.
        type: str
        default: ""
      docker_storage_bind_dir:
        description: The directory to bind-mount. Its own name must start with C(layercost-).
        type: str
        default: "{{ layercost_data_dir | default('/var/lib/layercost') }}/layercost-work"
