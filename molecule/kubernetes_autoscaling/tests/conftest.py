from ansible_collections.layercost.lab.molecule.kubernetes.fixtures import kubectl, lab_play, on_node

__all__ = ["kubectl", "lab_play", "on_node"]
