---
# For the playbook preflight, on the controller, which builds guests' images itself.
- name: Check each host that has something to build
  layercost.lab.preflight_builder:
    builder: "{{ toolbox_builder }}"
    cache_dir: "{{ __toolbox_cache_dir }}"
    mirror: "{{ toolbox_mirror }}"
    suite: "{{ toolbox_suite }}"
    images: "{{ toolbox_images }}"
    engine: "{{ toolbox_images_docker_host }}"
  become: true
  delegate_to: "{{ item }}"
  loop: "{{ ['localhost'] | union([toolbox_builder] | intersect(groups.all)) }}"
  register: __toolbox_builders_checked
