---
# One machine that its owner boots into Linux or into Windows, so that Hyper-V's guests are compared with its metal.
# Copy this directory, put in your own addresses, and see what a run would do before it does it:
#
#   ansible-playbook -i inventories/hyperv layercost.lab.plan -e layercost_experiment=hypervisors
#
# A run measures the system that is booted, and prints the command that resumes it after you have booted the other.
# For a machine that only runs Windows, remove lab_metal. docs/hyperv.md explains every variable.

lab_metal:
  hosts:
    lab1:
      ansible_host: 192.0.2.11
      ansible_user: bench
      # The same name on both hosts says that they are one computer.
      layercost_machine: rack1
      layercost_data_dir: /srv/bench

lab_hyperv:
  hosts:
    win1:
      ansible_host: 192.0.2.12
      layercost_machine: rack1
      # An administrator. Keep ansible_password in a vault, or ask for it with --ask-pass.
      ansible_user: Administrator
      ansible_connection: psrp
      # Or with Windows' OpenSSH, which uploads images faster:
      # ansible_connection: ssh
      # ansible_shell_type: powershell

      # The guests' disks lie here. For disk trials to compare, use the device that /srv/bench is on.
      layercost_data_dir: D:\bench
      # Installing Hyper-V needs a reboot. Allow it only if the machine then comes back as Windows.
      # layercost_allow_reboot: true

      # The guests are behind NAT, and the controller reaches them at ports 22002 to 22254 of this host.
      # On an external switch, remote clients reach them too. Each guest then needs a guest_address.
      # host_hyperv_network: bridge
      # host_hyperv_switch: External    # one that exists, or
      # host_hyperv_adapter: Ethernet   # the adapter to make one on

lab_guests:
  vars:
    guest_host: win1
    # Windows' NAT has no DNS server, and a guest that installs Docker needs one.
    guest_dns: [192.0.2.1]
    guest_memory: 4g
  hosts:
    alpine1:
      guest_os: alpine
    coreos1:
      guest_os: fedora_coreos
