---
# It uses the emulated PC of the scenario host_xen, so the two cannot run at once.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, converge, verify, cleanup]
  converge_sequence: [side_effect, converge]

ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/host_xen/inventory/machine.yml
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
  playbooks:
    side_effect: ../host_xen/prepare.yml
    converge: ../kvm_lab/provision.yml
    cleanup: ../host_xen/cleanup.yml
