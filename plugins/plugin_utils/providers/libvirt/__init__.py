"""What the providers `kvm` and `xen` share. It is no provider of its own."""
