"""Reaching, starting, stopping and resetting the lab's guests, on any hypervisor."""
