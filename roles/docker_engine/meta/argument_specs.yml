---
argument_specs:
  main:
    short_description: Give a host a Docker engine that answers
    description:
      - Uses an engine that is already there as it is. Otherwise installs one and starts it.
      - Ends with an engine and the C(docker) client. A host without Python gets the toolbox's.
      - Nothing removes the engine again.
    author: The layercost.lab maintainers
    options:
      docker_engine_host:
        description: >-
          The engine's address: C(unix:///PATH), or C(tcp://HOST:PORT) without TLS. The role installs or starts an engine only for the
          default address.
        type: str
        default: "{{ layercost_docker_host | default('unix:///var/run/docker.sock') }}"
      docker_engine_allow_disruption:
        description: Consent to install or start an engine where other people's containers or virtual machines run.
        type: bool
        default: "{{ layercost_allow_disruption | default(false) }}"
      docker_engine_rpm_mirror:
        description: Docker's package repositories for the RHEL family, or a mirror of them.
        type: str
        default: https://download.docker.com/linux
      docker_engine_rpm_key_fingerprint:
        description: The fingerprint that the key of those repositories must have.
        type: str
        default: 060A 61C5 1B55 8A7F 742B 77AA C52F EB6B 621E 9F35
