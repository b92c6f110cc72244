---
guest_alpine_mirrors: {}
