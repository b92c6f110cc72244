---
argument_specs:
  main:
    short_description: Put toolboxes on a host
    description:
      - Builds each toolbox on the controller once for each architecture, and caches it there.
      - Ships it to a host only when the host lacks it. The host needs C(sh), C(tar) and root, and no Python.
    options: &options
      toolbox_state:
        description: V(absent) removes every toolbox and its images from the host, and keeps the cache.
        type: str
        choices: [present, absent]
        default: present
      toolbox_families:
        description: The toolboxes to provide.
        type: list
        elements: str
        default: [core]
      toolbox_state_dir:
        description: Toolboxes go into C(layercost-toolboxes) below this directory, which must allow programs to run.
        type: str
        default: "{{ layercost_state_dir | default('/var/lib/layercost') }}"
      toolbox_docker_hosts:
        description: The host's daemons that get each toolbox as the image C(localhost/layercost-FAMILY:DIGEST).
        type: list
        elements: str
        default: []
      toolbox_cache_dir:
        description: Where the controller keeps the toolboxes that it built. Empty it to build from newer packages.
        type: str
        default: "{{ lookup('ansible.builtin.env', 'XDG_CACHE_HOME') or '~/.cache' }}/layercost"
      toolbox_builder:
        description: The inventory host that builds what the cache lacks. It needs Debian or Ubuntu, Python and root.
        type: str
        default: localhost
      toolbox_suite:
        description: The Debian release that recipes take their packages from.
        type: str
        default: trixie
      toolbox_mirror:
        description: The Debian mirror that the builder downloads from.
        type: str
        default: http://deb.debian.org/debian
      toolbox_repositories:
        description: The URLs of mirrors to use for V(maven) and V(conda-forge), or of more repositories for your own parts.
        type: dict
        default: {}
      toolbox_recipes:
        description:
          - Recipes by family, each with C(packages), C(build_packages), C(unpacked_packages), C(programs) and C(parts), as
            M(layercost.lab.toolbox_build) takes them. The lists are added to those of a shipped recipe.
        type: dict
        default: {}
      toolbox_images:
        description: Container images by family, used in place of the recipes.
        type: dict
        default: {}
      toolbox_workload_images:
        description: More of O(toolbox_images). An experiment sets this to the images that its workloads name.
        type: dict
        default: {}
      toolbox_files:
        description: Files and directories on the controller that benchmarks need, to be kept beside the toolboxes.
        type: list
        elements: str
        default: []
      toolbox_images_docker_host:
        description: The daemon on the builder that has or pulls O(toolbox_images).
        type: str
        default: unix:///var/run/docker.sock
      toolbox_python_requests:
        description: For the entry point C(python). Whether that Python must have the library C(requests).
        type: bool
        default: false
      toolbox_python_keep_own:
        description:
          - For the entry point C(python). If the host's Python lacks only C(requests), later tasks go on using it,
            and only the fact C(toolbox_python) names the toolbox's.
        type: bool
        default: false
  python:
    short_description: Give a host a Python that runs Ansible's modules
    description:
      - Uses the host's own if it will do. Otherwise ships the toolbox C(python), and sets C(ansible_python_interpreter).
      - Sets the fact C(toolbox_python) to that interpreter, or to an empty text if check mode did not ship it.
    options: *options

  name:
    short_description: Build toolboxes, and set C(toolbox_names) to their digests, without any host
    options:
      toolbox_architecture:
        description: The architecture to build for, as C(uname -m) prints it.
        type: str
        required: true
