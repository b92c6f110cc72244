"""The provider `kvm`: guests under KVM, through libvirt."""
