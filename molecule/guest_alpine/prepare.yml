---
- name: Make the KVM lab
  ansible.builtin.import_playbook: ../kvm_lab/prepare.yml

# Behind ssh the host is inside its namespace, from where no package mirror can be reached.
- name: Install what host_kvm would
  hosts: kvm1
  gather_facts: false
  become: true
  tasks:
    - name: See what the host lacks
      ansible.builtin.include_role:
        name: layercost.lab.host_kvm
        tasks_from: look

    - name: Install it
      ansible.builtin.include_role:
        name: layercost.lab.host_kvm
        tasks_from: install
      when: __host_kvm_found.missing is truthy

- name: Let ssh into its host
  hosts: kvm1
  gather_facts: false
  become: true
  tasks:
    - name: Make a key for both ends
      ansible.builtin.command:
        argv: [ssh-keygen, -q, -t, ed25519, -N, "", -f, "{{ kvm_lab_dir }}/login"]
        creates: "{{ kvm_lab_dir }}/login"

    - name: Make the directory that sshd wants
      ansible.builtin.file:
        path: /run/sshd
        state: directory
        mode: "0755"

    - name: Configure sshd
      ansible.builtin.copy:
        dest: "{{ kvm_lab_dir }}/sshd_config"
        mode: "0644"
        content: |
          HostKey {{ kvm_lab_dir }}/login
          AuthorizedKeysFile {{ kvm_lab_dir }}/login.pub
          UsePAM yes
          Subsystem sftp internal-sftp
