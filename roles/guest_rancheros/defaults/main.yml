---
guest_rancheros_mirrors: {}
guest_rancheros_engine: ""
