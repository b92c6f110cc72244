---
- name: Remove the private libvirt
  layercost.lab.lab_libvirt:
    netns: "{{ local_lab_netns }}"
    data_dir: "{{ local_lab_data_dir }}"
    state: absent

- name: Remove the private Docker daemons
  layercost.lab.lab_docker:
    netns: "{{ local_lab_netns }}"
    data_dir: "{{ local_lab_data_dir }}"
    state: absent

- name: Remove the network namespace
  layercost.lab.lab_namespace:
    name: "{{ local_lab_netns }}"
    switch: "{{ local_lab_switch }}"
    state: absent
