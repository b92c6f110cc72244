---
# It has a lab of its own, so it can run beside the scenarios that share one.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, converge, verify, cleanup]
  converge_sequence: [side_effect, converge]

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
