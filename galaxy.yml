---
namespace: layercost
name: lab
version: 0.1.0
readme: README.md
authors:
  - The layercost.lab maintainers
description: Measure what each virtualization layer costs on your own hardware.
# Galaxy refuses a collection without one. This is a reserved name, until the project has a public home.
repository: https://layercost.example/lab
license:
  - GPL-3.0-or-later
tags:
  - benchmark
  - docker
  - infrastructure
  - kvm
  - linux
  - virtualization
dependencies:
  community.docker: ">=4.8.0"
  community.general: ">=11.4.0"
  community.libvirt: ">=2.0.0"
build_ignore:
  - .ansible
  - .ci
  - .config
  - .hypothesis
  - .test-logs
  - .venv
  - "*_cache"
  - bench
  - molecule
  - results
  - tests
