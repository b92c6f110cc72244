---
# Its tests start their own simulators, and run each playbook against both ESXi and vCenter.
shared_state: false
scenario:
  test_sequence: [verify]
