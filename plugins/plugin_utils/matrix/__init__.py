"""Makes guests from hypervisors times guest systems, for the inventory plugin `matrix`."""
