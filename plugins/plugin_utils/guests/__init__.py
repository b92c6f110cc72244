"""The life of the lab's guests, on any hypervisor."""
