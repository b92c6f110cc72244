---
- name: Work in a directory of this recipe's own
  # Every host that needs the toolbox comes here. The first one builds it, so all get the same.
  throttle: 1
  vars:
    __toolbox_scratch: /var/cache/layercost-build-{{ __toolbox_cached.entry | basename }}
    __toolbox_sent_parts: "{{ range(__toolbox_recipe_parts | length) | map('string') | map('regex_replace', '^', __toolbox_scratch ~ '/') }}"
  block:
    - name: Make the directory
      layercost.lab.owned_directory:
        path: "{{ __toolbox_scratch }}"

    - name: Send the recipe's parts
      ansible.builtin.copy:
        src: "{{ __toolbox_part.0 }}/"
        dest: "{{ __toolbox_part.1 }}/"
        mode: preserve
      loop: "{{ __toolbox_recipe_parts | zip(__toolbox_sent_parts) }}"
      loop_control:
        loop_var: __toolbox_part

    - name: Build the toolbox there
      layercost.lab.toolbox_build: # noqa: args[module]
        cache_dir: "{{ __toolbox_scratch }}"
        parts: "{{ __toolbox_sent_parts }}"
      register: __toolbox_built

    - name: Let the login user read it
      ansible.builtin.file:
        path: "{{ __toolbox_scratch }}"
        mode: a+rX
        recurse: true

    # With become, Ansible would hold the whole archive in memory.
    - name: Fetch the archive
      ansible.builtin.fetch:
        src: "{{ __toolbox_built.archive }}"
        dest: "{{ __toolbox_cached.entry | dirname }}/"
        flat: true
      become: false

    - name: Fetch the cache's entry, now that the archive is whole
      ansible.builtin.fetch:
        src: "{{ __toolbox_built.entry }}"
        dest: "{{ __toolbox_cached.entry }}"
        flat: true
      become: false

  always:
    - name: Remove the directory
      layercost.lab.owned_directory:
        path: "{{ __toolbox_scratch }}"
        state: absent
