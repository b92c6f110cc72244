---
- name: Make the cache directory
  ansible.builtin.file:
    path: "{{ __toolbox_cache_dir }}"
    state: directory
    # A toolbox may come from a private image. A directory that the user has made keeps its mode.
    mode: "{{ 'u+rwx' if __toolbox_cache_dir is directory else '0700' }}"
  become: false
  delegate_to: localhost
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

- name: Build on the builder
  become: true
  delegate_to: "{{ toolbox_builder }}"
  vars:
    ansible_python_interpreter: "{{ __toolbox_builders_python }}"
  block:
    - name: See what the builder has
      ansible.builtin.raw: >-
        uname -m; command -v apt-get >/dev/null && echo apt;
        command -v mmdebstrap >/dev/null && test -f /usr/share/keyrings/debian-archive-keyring.gpg && echo mmdebstrap; :
      register: __toolbox_builder_has
      changed_when: false
      become: false

    - name: Check that it can build
      ansible.builtin.fail:
        msg: >-
          The toolbox {{ __toolbox_family }} must be built, and {{ toolbox_builder }} is neither Debian nor Ubuntu.
          Set toolbox_builder to an inventory host that is.
      when: __toolbox_builder_needs is truthy and 'apt' not in __toolbox_builder_has.stdout.split()

    - name: Install mmdebstrap
      ansible.builtin.apt:
        name: "{{ __toolbox_builder_needs }}"
        install_recommends: false
        update_cache: true
        cache_valid_time: 86400
      throttle: 1
      when: __toolbox_builder_needs is truthy

    - name: Say what takes the time
      layercost.lab.display:
        msg: "{{ inventory_hostname }}: waiting for the toolbox {{ __toolbox_family }}, which is built once, in a minute or two."

    - name: Build the toolbox
      layercost.lab.toolbox_build: # noqa: args[module]
      when: toolbox_builder == 'localhost'

    - name: Build the toolbox, and bring it to the controller
      ansible.builtin.import_tasks: build_elsewhere.yml
      when: toolbox_builder != 'localhost'

- name: Look in the cache again
  ansible.builtin.import_tasks: look_up.yml
