---
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/kvm_lab/hosts.yml
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
  playbooks:
    side_effect: ../kvm_lab/prepare.yml
    converge: ../kvm_lab/provision.yml
    cleanup: ../kvm_lab/cleanup.yml
