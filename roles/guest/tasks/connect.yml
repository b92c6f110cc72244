---
- name: Check that the guest has a host
  ansible.builtin.assert:
    that: guest_host in hostvars
    fail_msg: The guest_host of {{ inventory_hostname }} must name a host of the inventory, and is '{{ guest_host }}'.
    quiet: true

- name: Provide the keys and the ssh configuration
  layercost.lab.guest_access:
    ssh_dir: "{{ guest_ssh_dir }}"
  delegate_to: "{{ guest_host }}"
  register: __guest_access

# Under every name that Ansible knows, since the inventory may set any of them for all of its hosts.
- name: Tell Ansible how to reach the guest # noqa: var-naming[no-role-prefix]
  ansible.builtin.set_fact:
    ansible_connection: ssh
    ansible_host: "{{ __guest_access.alias }}"
    ansible_ssh_host: "{{ __guest_access.alias }}"
    ansible_port: "{{ __guest_access.port }}"
    ansible_ssh_port: "{{ __guest_access.port }}"
    ansible_user: "{{ __guest_access.user }}"
    ansible_ssh_user: "{{ __guest_access.user }}"
    ansible_ssh_password: ""
    ansible_ssh_private_key_file: "{{ __guest_access.identity }}"
    ansible_ssh_args: -F {{ __guest_access.config | quote }} -o ControlMaster=auto -o ControlPersist=60s
    ansible_ssh_common_args: ""
    ansible_ssh_extra_args: ""
    ansible_ssh_host_key_checking: true
    ansible_ssh_pipelining: true
    ansible_ssh_timeout: 30
    ansible_become_method: "{{ __guest_become_plugins[__guest_access.become] }}"
    ansible_become_password: ""
    ansible_become_pass: ""
