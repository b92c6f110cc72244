---
# It has a machine of its own, so it can run beside the scenarios that share a lab.
shared_state: false
scenario:
  # Each step takes minutes here, so the scenario host_xen_grub checks idempotence.
  test_sequence: [cleanup, side_effect, converge, verify, cleanup]
  converge_sequence: [side_effect, converge]

ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
