---
# This scenario tests nothing. It owns the lab that the others share.
scenario:
  test_sequence: [create, destroy]
  destroy_sequence: [destroy]
