---
# The role host_xen installs Xen in a root filesystem of its own. Nothing boots, so no lab is needed.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, converge, idempotence, verify, cleanup]
  converge_sequence: [side_effect, converge]

ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
  playbooks:
    converge: ../host_xen/converge.yml
