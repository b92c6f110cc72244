---
argument_specs:
  main:
    short_description: Make, change, reset or remove a guest
    description:
      - The play's host is the guest. The role sets its connection, and the facts C(guest_info) and C(guest_is_current).
    options:
      guest_state:
        description: C(reset) returns to the checkpoint and boots. C(absent) removes the guest, its disks and its host key.
        type: str
        choices: [present, absent, reset]
        default: present
      guest_power:
        description: V(unchanged) starts the guest only if there is work to do in it.
        type: str
        choices: [running, paused, unchanged]
        default: running
      guest_host: &host
        description: The inventory host to make it on.
        type: str
        default: ""
      guest_hypervisor:
        description: V(kvm), V(xen), V(hyperv), V(esxi) or V(openstack). Needed only if its host has several.
        type: str
        default: ""
      guest_os:
        description: Its system, from the C(meta/systems.yml) of a C(guest_*) role.
        type: str
        default: ""
      guest_version:
        description: Another version of the system than the pinned one.
        type: raw
        default: ""
      guest_image:
        description: A URL, or a path on the controller, in place of the system's default disk image.
        type: str
        default: ""
      guest_checksum:
        description: V(sha256:HEX), V(sha512:HEX), or the URL of a checksum file. A URL of your own needs it.
        type: str
        default: ""
      guest_kernel:
        description: A URL or a path, for an image that has no boot loader.
        type: str
        default: ""
      guest_initrd:
        description: The initrd for that kernel.
        type: str
        default: ""
      guest_kernel_args:
        description: The command line for that kernel.
        type: str
        default: ""
      guest_user:
        description: Who logs in, if not the system's usual user.
        type: str
        default: ""
      guest_become:
        description: V(sudo) or V(doas), if not the system's usual one.
        type: str
        default: ""
      guest_cpus:
        description: How many CPUs it has. By default as many as the host, within the hypervisor's limit.
        type: raw
        default: ""
      guest_memory:
        description: >-
          A size such as C(6g). The default is what the experiment needs. Without an experiment, it is the host's memory less a
          reserve.
        type: raw
        default: ""
      guest_pinning:
        description: The host's CPU for each of the guest's, as in V(2-5). By default O(guest_tuning) decides.
        type: raw
        default: ""
      guest_tuning:
        description: >-
          Under KVM, V(standard) pins the guest, mirrors the host's topology, and adds an I/O thread and NIC queues. V(none) does none
          of that. The default is V(standard), or V(none) with O(guest_domain_template).
        type: str
        choices: ["", standard, none]
        default: ""
      guest_disk_size:
        description: The size of the data disk, which holds Docker's data and the benchmarks' files.
        type: raw
        default: 16g
      guest_system_disk_size:
        description: The size of the system disk, which takes space only as it is written.
        type: raw
        default: 8g
      guest_preallocation:
        description: V(falloc) reserves the data disk's space. V(full) also writes all of it, at each reset too.
        type: str
        choices: [falloc, full]
        default: full
      guest_disk_bus:
        description: The bus of both disks, if not the hypervisor's paravirtual one.
        type: str
        default: ""
      guest_disk_cache:
        description: How the host caches both disks.
        type: str
        choices: [none, directsync, writethrough, writeback, unsafe]
        default: none
      guest_nic_model:
        description: The network card, if not the hypervisor's paravirtual one.
        type: str
        default: ""
      guest_nic_rate:
        description: A limit in each direction, such as V(100mbit).
        type: raw
        default: ""
      guest_address:
        description: Its IPv4 address. A guest on a bridge needs it, with the prefix unless your DHCP server gives it.
        type: str
        default: ""
      guest_gateway:
        description: The gateway, for a static address on a bridge.
        type: str
        default: ""
      guest_dns:
        description: The name servers, for a static address on a bridge.
        type: list
        elements: str
        default: []
      guest_boot_timeout:
        description: How long it may take to answer.
        type: raw
        default: 10m
      guest_domain_template:
        description: A template of your own for libvirt's domain.
        type: str
        default: ""
      guest_xen_mode:
        description: How Xen runs the guest. V(pvh) and V(pv) boot a kernel directly.
        type: str
        choices: [hvm, pvh, pv]
        default: hvm
      guest_cache_dir:
        description: The controller's cache of images.
        type: str
        default: "{{ lookup('ansible.builtin.env', 'XDG_CACHE_HOME') or '~/.cache' }}/layercost"
      guest_ssh_dir: &ssh_dir
        description: The controller's directory for the lab's keys.
        type: str
        default: "{{ layercost_ssh_dir | default('~/.local/state/layercost/ssh') }}"
      guest_least_disk_size:
        description: Bytes that the data disk grows to, if O(guest_disk_size) is less. An experiment sets this.
        type: int
        default: 0
      guest_most_cpus:
        description: >-
          The upper limit on CPUs, if O(guest_cpus) is not set. An experiment sets this to the lowest limit of the machine's
          hypervisors.
        type: int
        default: 0
      guest_needed_memory:
        description: The guest's memory in bytes, if O(guest_memory) is not set and the host has that much. An experiment sets this.
        type: int
        default: 0
      guest_together: &together
        description: Each set of guests that must run at once, and so divide the memory. By default, all hosts of the play.
        type: list
        elements: list
        default: []
      guest_contents: &contents
        description: >-
          Text that identifies software which you add to the guest. If it is set, you take the checkpoint yourself, with the entry
          point C(checkpoint).
        type: str
        default: ""

  connect:
    short_description: Tell Ansible how to reach a guest, and contact no host
    options:
      guest_host: *host
      guest_ssh_dir: *ssh_dir

  inspect:
    short_description: Set the connection and the fact guest_info, and change nothing
    options:
      guest_host: *host
      guest_ssh_dir: *ssh_dir
      guest_together: *together

  start:
    short_description: Boot or wake a guest that exists, and apply no setting
    options:
      guest_host: *host
      guest_ssh_dir: *ssh_dir
      guest_together: *together

  checkpoint:
    short_description: Keep a running guest's state as the one that a reset returns to
    options:
      guest_contents: *contents

  remove_all:
    short_description: Remove every guest of the lab from the play's host
    options:
      guest_ssh_dir: *ssh_dir
