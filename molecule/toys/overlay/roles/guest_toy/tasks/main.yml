---
- name: Give the keys as the toy's whole config
  ansible.builtin.set_fact:
    guest_toy_blueprint:
      disk: null
      fw_cfg: {}
      seed:
        host_key: "{{ guest_toy_guest.host_key_private }}"
        authorized_key: "{{ guest_toy_guest.authorized_key }}"
  no_log: true
