---
__guest_rancheros_shipped: "{{ lookup('ansible.builtin.file', role_path ~ '/meta/systems.yml') | from_yaml }}"
__guest_rancheros_choice:
  rancheros: &engine
    engine: "{{ guest_rancheros_engine }}"
  burmillaos: *engine
__guest_rancheros_catalogue: >-
  {{ __guest_rancheros_shipped | combine(__guest_rancheros_choice if guest_rancheros_engine else {}, recursive=true) }}
