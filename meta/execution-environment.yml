---
# What ansible-builder adds to an execution environment for this collection.
version: 1
dependencies:
  python: meta/ee-requirements.txt
  system: meta/ee-bindep.txt
