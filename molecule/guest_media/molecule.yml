---
# It needs no lab: the tests start QEMU themselves.
shared_state: false
scenario:
  test_sequence: [side_effect, verify]
  converge_sequence: [side_effect]
