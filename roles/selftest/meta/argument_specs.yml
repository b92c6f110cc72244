---
argument_specs:
  choose:
    short_description: On the controller, choose the hosts to test
    options:
      selftest_candidates:
        description: The hosts that have a hypervisor.
        type: list
        elements: str
        required: true
      selftest_hosts:
        description: The hosts to test. The default is all candidates.
        type: list
        elements: str
        default: []
  host:
    short_description: On a host, choose its guest and provide its hypervisor
    options:
      selftest_os:
        description: The guest's system. The default is C(fedora_coreos) on Hyper-V, ESXi and OpenStack, and else C(alpine).
        type: str
        default: ""
      selftest_address:
        description: The guest's address. The default is a free one in the host's subnet.
        type: str
        default: ""
      selftest_guest:
        description: More variables of the role C(guest).
        type: dict
        default: {}
  main:
    short_description: On a guest, go through its life
    options:
      selftest_host: &host
        description: The host that has chosen this guest.
        type: str
        required: true
  remove:
    short_description: On a guest, read its console and remove it
    options:
      selftest_host: *host
  report:
    short_description: On the controller, write the report and fail unless all is well
    options:
      selftest_report:
        description: The report's file.
        type: str
        default: selftest.md
