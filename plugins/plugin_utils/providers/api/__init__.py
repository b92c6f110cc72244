"""What the providers share whose dispatcher runs on the controller, and calls the hypervisor's API."""
