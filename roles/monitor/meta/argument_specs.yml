---
argument_specs:
  main:
    short_description: Make a machine's sources of power ready, and try all sources
    description:
      - Every trial is sampled with these settings. The role itself samples once, and sets C(monitor_sample).
      # Checking them as options would make Ansible print the inventory's line of a password that it cannot template.
      - It also reads C(monitor_meter_password) and C(monitor_bmc_password).
    options:
      monitor_interval:
        description: The most seconds between two samples. A short trial is sampled more often.
        type: float
        default: 1
      monitor_quiet_wait:
        description: How long a trial waits for a busy machine, before it runs and is flagged.
        type: raw
        default: 30
      monitor_quiet_cpus:
        description: The load, in CPUs, up to which a machine is quiet before a trial, and other programs' load during one.
        type: float
        default: 0.5
      monitor_quiet_steal_pct:
        description: The steal, in percent, up to which a machine is quiet.
        type: float
        default: 5
      monitor_repeats:
        description: How often a round is repeated at most, if it was disturbed while it measured.
        type: int
        default: 2
      monitor_meter_command:
        description: A shell command on the controller that prints the watts at the wall, once or line after line.
        type: str
        default: ""
      monitor_meter_url:
        description: Or a URL that answers with JSON.
        type: str
        default: ""
      monitor_meter_json:
        description: The path to the watts in that, such as C(meters[0].power).
        type: str
        default: ""
      monitor_meter_user:
        description: With the password, for HTTP's basic authentication.
        type: str
        default: ""
      monitor_meter_ca_file:
        description: The certificate that signed an HTTPS meter's, if the controller does not know it.
        type: str
        default: ""
      monitor_meter_interval:
        description: The seconds between two readings of the wall meter, and of the BMC.
        type: float
        default: 1
      monitor_bmc:
        description: Whether the host asks its own BMC. The role installs ipmitool for that.
        type: bool
        default: false
      monitor_bmc_address:
        description: Or the BMC that the controller asks, with its own ipmitool.
        type: str
        default: ""
      monitor_bmc_user:
        description: Who logs in there.
        type: str
        default: ""
      monitor_bmc_options:
        description: More options of ipmitool's, such as C(-C 17 -L USER).
        type: str
        default: ""
      monitor_sysfs:
        description: Where the host has sysfs.
        type: str
        default: /sys
