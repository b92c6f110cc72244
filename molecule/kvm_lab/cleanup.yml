---
- name: Remove the KVM lab, with whatever a failed test left in it
  hosts: kvm_lab
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.local_lab
      local_lab_state: absent
  post_tasks:
    - name: Remove its directories
      layercost.lab.owned_directory:
        path: "{{ item }}"
        state: absent
      loop: ["{{ kvm_lab_dir }}", "{{ layercost_lease_dir }}"]
      when: inventory_hostname == 'kvm1'
