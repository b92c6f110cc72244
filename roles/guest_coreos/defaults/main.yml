---
guest_coreos_mirrors: {}
