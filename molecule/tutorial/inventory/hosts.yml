---
# What stands for the reader's server: a network namespace with a Docker, a libvirt and an sshd.
# The tests reach it as lab1, through the tutorial's own inventory.
kvm_lab:
  hosts:
    kvm1:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
      kvm_lab_dir: /var/lib/layercost-test-tutorial
      layercost_data_dir: "{{ kvm_lab_dir }}"
      layercost_state_dir: "{{ kvm_lab_dir }}"
      layercost_lease_dir: /run/layercost-test-tutorial
      layercost_netns: lctest-tutorial
      layercost_switch: lctest-tutorial-switch
      layercost_lab_address: 10.213.0.10

# kvm_lab/prepare.yml reads this group.
lab_guests:
