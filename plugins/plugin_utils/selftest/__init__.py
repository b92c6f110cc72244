"""The playbook selftest: one small guest's whole life, and a report of it."""
