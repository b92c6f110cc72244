"""The logic of the playbook selftest, which takes one small guest from creation to removal, and reports on it."""
