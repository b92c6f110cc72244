---
# Its playbooks run in a namespace that reaches the nodes, so its tests start them.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, verify, cleanup]
  converge_sequence: [side_effect]

ansible:
  playbooks:
    cleanup: ../kubernetes/cleanup.yml
