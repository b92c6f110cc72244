---
__guest_rancheros_shipped: "{{ lookup('ansible.builtin.file', role_path ~ '/meta/systems.yml') | from_yaml }}"
__guest_rancheros_choice: "{{ {guest_rancheros_guest.os: {'engine': guest_rancheros_engine}} if guest_rancheros_guest.os in __guest_rancheros_shipped else {} }}"
__guest_rancheros_catalogue: >-
  {{ __guest_rancheros_shipped | combine(__guest_rancheros_choice if guest_rancheros_engine else {}, recursive=true) }}
