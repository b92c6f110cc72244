---
requires_ansible: ">=2.19.0"
