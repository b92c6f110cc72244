---
__guest_alpine_catalogue: "{{ lookup('ansible.builtin.file', role_path ~ '/meta/systems.yml') | from_yaml }}"
