---
# It has a lab of its own, so it can run beside the scenarios that share one.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, converge, idempotence, verify, cleanup]
  converge_sequence: [side_effect, converge]

ansible:
  env:
    ANSIBLE_CONNECTION_PLUGINS: ${MOLECULE_SCENARIO_DIRECTORY}/windows/connection_plugins
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
