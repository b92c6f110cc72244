---
guest_cloud_mirrors: {}
