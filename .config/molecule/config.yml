---
# Every scenario starts from these settings. molecule/README.md says how to run and write one.

# The scenario `default` makes the lab before the first scenario, and removes it after the last.
shared_state: true

# The checkout is linked into the virtual environment, so there is nothing to install.
prerun: false
dependency:
  name: galaxy
  enabled: false

driver:
  name: default
  options:
    managed: false

ansible:
  env:
    ANSIBLE_CONFIG: ${MOLECULE_PROJECT_DIRECTORY}/ansible.cfg
  playbooks:
    # With a shared state, the step `prepare` would run for the first scenario only.
    side_effect: prepare.yml

provisioner:
  name: ansible
  inventory:
    links:
      hosts: ../inventory/hosts.yml

scenario:
  test_sequence: [create, side_effect, converge, idempotence, verify, cleanup, destroy]
  converge_sequence: [create, side_effect, converge]
  create_sequence: [create]
  destroy_sequence: [cleanup, destroy]

verifier:
  name: testinfra
  options:
    connection: local
