"""The provider `xen`: guests under Xen, through libvirt."""
