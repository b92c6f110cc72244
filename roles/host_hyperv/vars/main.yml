---
# Five seconds apart.
__host_hyperv_tries: 24
