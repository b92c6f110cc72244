---
__toolbox_shipped_recipes:
  core:
    packages: [conntrack, iozone3, libgmp10, libgomp1, libopenblas0-pthread, netperf]
    build_packages: [gcc, libc6-dev, libgmp-dev, libopenblas-pthread-dev]
    parts:
      - "{{ __toolbox_parts }}/programs"
  python:
    packages: [python3, python3-requests]
    python_only: true
  system: "{{ __toolbox_system }}"
  database: "{{ __toolbox_database }}"
  mysql: "{{ __toolbox_mysql }}"
  mongodb: "{{ __toolbox_mongodb }}"
  postgres_redis: "{{ __toolbox_postgres_redis }}"
  web: "{{ __toolbox_web }}"
  java: "{{ __toolbox_java }}"
  trade: "{{ __toolbox_trade }}"
  phoronix: "{{ __toolbox_phoronix }}"

__toolbox_parts: "{{ role_path }}/files/parts"
__toolbox_shipped_repositories:
  maven: https://repo.maven.apache.org/maven2
  conda-forge: https://conda.anaconda.org/conda-forge

__toolbox_recipes: "{{ __toolbox_shipped_recipes | combine(toolbox_recipes, recursive=true, list_merge='append_rp') }}"
__toolbox_images: "{{ toolbox_images | combine(toolbox_workload_images) }}"

# From `uname -m` to Debian's names.
__toolbox_architectures:
  aarch64: arm64
  armv7l: armhf
  ppc64le: ppc64el
  riscv64: riscv64
  s390x: s390x
  x86_64: amd64

__toolbox_machine: "{{ __toolbox_uname.stdout_lines | last | trim }}"

__toolbox_recipe: "{{ __toolbox_recipes[__toolbox_family] | default({}) }}"

__toolbox_builders_python: >-
  {{ ansible_playbook_python if toolbox_builder == 'localhost' else hostvars[toolbox_builder].ansible_python_interpreter | default('auto_silent') }}
# The packages of another architecture are configured under emulation.
__toolbox_builder_needs: >-
  {{ ([] if 'mmdebstrap' in __toolbox_builder_has.stdout.split() else ['mmdebstrap', 'debian-archive-keyring'])
  + ([] if __toolbox_machine in __toolbox_builder_has.stdout.split() else ['arch-test', 'binfmt-support', 'qemu-user-static']) }}

__toolbox_python_request: ["{{ toolbox_python_requests | bool }}", "{{ toolbox_python_keep_own | bool }}"]
__toolbox_python_own_will_do: "{{ __toolbox_python_found.has_requests if toolbox_python_requests | bool else __toolbox_python_found.own is truthy }}"
__toolbox_python_own_stays: "{{ __toolbox_python_found.is_named or (toolbox_python_keep_own | bool and __toolbox_python_found.own is truthy) }}"
__toolbox_python_chosen: "{{ __toolbox_python_found.own if __toolbox_python_own_will_do else __toolbox_python_found.launcher }}"
__toolbox_python_for_later_tasks: "{{ __toolbox_python_found.own if __toolbox_python_own_stays else __toolbox_python_chosen }}"

# A module would look for a relative path beside the playbook, and not where the user is.
__toolbox_cache_dir: "{{ toolbox_cache_dir and toolbox_cache_dir | expanduser | realpath }}"
__toolbox_recipe_parts: "{{ __toolbox_recipe.parts | default([]) | map('expanduser') | map('realpath') }}"
