---
- name: Remove every guest of the lab from this host
  layercost.lab.guest_removal:
    all: true
    hypervisor: "{{ guest_hypervisor }}"
    ssh_dir: "{{ guest_ssh_dir }}"
