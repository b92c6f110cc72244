---
# The roles of the guest systems provide an image and a config. No guest boots, so no lab is needed.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, converge, idempotence, verify, cleanup]
  converge_sequence: [side_effect, converge]

ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
