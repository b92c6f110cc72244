"""The provider for an OpenStack cloud that exists already."""
