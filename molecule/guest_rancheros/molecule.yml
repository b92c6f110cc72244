---
# Nothing here can stand in for RancherOS, so no guest boots, and no lab is needed.
shared_state: false
scenario:
  test_sequence: [converge, idempotence, verify]
