---
- name: Remove the guest, its disks and its keys
  layercost.lab.guest_removal:
    ssh_dir: "{{ guest_ssh_dir }}"
  delegate_to: "{{ guest_host }}"
