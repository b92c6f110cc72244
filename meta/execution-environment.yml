---
# What ansible-builder adds to an execution environment for this collection.
dependencies:
  python: meta/ee-requirements.txt
  system: meta/ee-bindep.txt
