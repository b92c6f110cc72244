---
# It has a lab of its own, so it can run beside the scenarios that share one. The tests run the playbooks.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, verify, cleanup]
  converge_sequence: [side_effect]

ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
  playbooks:
    side_effect: ../guest_alpine/prepare.yml
    cleanup: ../kvm_lab/cleanup.yml
