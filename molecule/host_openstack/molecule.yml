---
# Only a namespace of its own reaches the cloud, so the tests run each playbook there, also converge.yml.
shared_state: false
scenario:
  test_sequence: [cleanup, side_effect, verify, cleanup]
  converge_sequence: [side_effect]
