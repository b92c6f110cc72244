---
- name: Make a fake Windows Server that has no Hyper-V yet, and an image for its guests
  hosts: localhost
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    powershell_dir: /var/cache/layercost-test/powershell
  tasks:
    - name: Provide PowerShell
      ansible.builtin.shell:
        cmd: |
          if command -v pwsh; then exit; fi
          command -v micromamba || { echo "Put PowerShell 7 (pwsh), or micromamba to install it, on the PATH." >&2; exit 1; }
          micromamba create --yes --quiet --prefix {{ powershell_dir }} --override-channels --channel conda-forge powershell
        creates: "{{ powershell_dir }}/bin/pwsh"

    - name: Make the host
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", "{{ playbook_dir }}/windows/machine.py", install]
      changed_when: true

    - name: Make an empty image
      ansible.builtin.command:
        cmd: qemu-img create -q -f qcow2 {{ hyperv_lab_dir }}/image.qcow2 64M
        creates: "{{ hyperv_lab_dir }}/image.qcow2"
