---
argument_specs:
  main:
    short_description: Give a host Podman, with private stores for the lab
    description:
      - Uses the Podman that is already there as it is. Otherwise installs the distribution's, and starts no service.
      - A store has its own images, containers, volumes and networks, so the host's other containers are never touched.
    author: The layercost.lab maintainers
    options:
      runtime_podman_state:
        description: V(absent) removes all of the lab's stores, with their containers, and its user. The packages stay.
        type: str
        choices: [present, absent]
        default: present
      runtime_podman_stores:
        description: The stores to make. Others that the lab has made stay.
        type: list
        elements: dict
        default:
          - rootless: false
        options:
          rootless:
            description: Whether Podman runs as the lab's own user, and not as root.
            type: bool
            required: true
          storage_driver:
            description: What makes a container's layer. The default is the kernel's V(overlay).
            type: str
            choices: [overlay, fuse-overlayfs, vfs]
          toolboxes:
            description: The families of the toolboxes to make images of. The role toolbox must have installed them.
            type: list
            elements: str
          storage:
            description: The storage variants. V(data_container) needs a toolbox.
            type: list
            elements: str
            choices: [layer, volume, bind, data_container, tmpfs]
          networks:
            description: The network variants.
            type: list
            elements: str
            choices: [nat, host, macvlan, default, pasta, slirp4netns]
      runtime_podman_data_dir:
        description: The directory of the stores. This decides which disk is measured.
        type: str
        default: "{{ layercost_data_dir | default('/var/lib/layercost') }}"
      runtime_podman_state_dir:
        description: Where the stores' scripts lie.
        type: str
        default: "{{ layercost_state_dir | default('/var/lib/layercost') }}"
      runtime_podman_netns:
        description: For a host of the local lab, the network namespace in which Podman runs.
        type: str
        default: "{{ layercost_netns | default('') }}"
      runtime_podman_macvlan_parent:
        description: The interface of the network V(macvlan).
        type: str
        default: "{{ layercost_macvlan_parent | default('') }}"
      runtime_podman_macvlan_address:
        description: A container's address on that network, with its prefix length.
        type: str
        default: "{{ layercost_macvlan_address | default('') }}"
