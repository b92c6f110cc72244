from ansible_collections.layercost.lab.molecule.host_xen.fixtures import box

__all__ = ["box"]
