---
# Input: stand_in_name, and optionally stand_in_authorized_key and stand_in_cache_dir. See README.md.
- name: Provide the stand-in {{ stand_in_name }}
  delegate_to: localhost
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    __stand_in_cache_dir: >-
      {{ stand_in_cache_dir | default((lookup('ansible.builtin.env', 'XDG_CACHE_HOME') or '~/.cache') ~ '/layercost') | expanduser }}
    __stand_in_recipe: "{{ __stand_in_recipes[stand_in_name] }}"
    __stand_in_key_file:
      path: /root/.ssh/authorized_keys
      content: "{{ stand_in_authorized_key }}\n"
  block:
    - name: Read the recipes
      ansible.builtin.include_vars:
        file: recipes.yml
        name: __stand_in_recipes
      register: __stand_in_read

    - name: Make the cache directory
      ansible.builtin.file:
        path: "{{ __stand_in_cache_dir }}"
        state: directory
        mode: "0755"

    - name: Build the image, unless the cache has it
      layercost.lab.guest_image_build:
        name: stand_in_{{ stand_in_name }}
        cache_dir: "{{ __stand_in_cache_dir }}"
        suite: trixie
        mirror: "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"
        variant: "{{ __stand_in_recipe.variant }}"
        packages: "{{ __stand_in_recipe.packages }}"
        files_dir: "{{ __stand_in_read.ansible_included_var_files[0] | dirname }}"
        files: "{{ __stand_in_recipe.files + ([__stand_in_key_file] if stand_in_authorized_key is defined else []) }}"
        commands: "{{ __stand_in_recipe.commands }}"
      register: __stand_in_built

- name: Say where the stand-in is
  ansible.builtin.set_fact:
    stand_in:
      disk: "{{ __stand_in_built.disk }}"
      kernel: "{{ __stand_in_built.kernel }}"
      initrd: "{{ __stand_in_built.initrd }}"
      # Nobody publishes a stand-in's numbers, so it may do without what only slows an emulated boot.
      kernel_args: >-
        {{ __stand_in_built.kernel_args }} net.ifnames=0 quiet no_timer_check
        mitigations=off norandmaps init_on_alloc=0 cryptomgr.notests
