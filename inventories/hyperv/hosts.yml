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
      # The port on which a new Windows Server listens. Without it, Ansible tries HTTPS.
      ansible_port: 5985
      # Or, in place of these two, Windows' OpenSSH, which uploads images faster:
      # ansible_connection: ssh
      # ansible_shell_type: powershell

      # The guests' disks lie here. For disk trials to compare, use the device that /srv/bench is on.
      layercost_data_dir: D:\bench
      # Installing Hyper-V needs a reboot. Allow it only if the machine then comes back as Windows.
      # layercost_allow_reboot: true

      # An external switch, so that loadgen reaches the guests. Without these lines they are behind NAT, need no
      # address, and can run no benchmark that has a client.
      host_hyperv_network: bridge
      host_hyperv_switch: External
      # Or, in place of a switch that exists, the adapter to make one on:
      # host_hyperv_adapter: Ethernet

lab_guests:
  vars:
    guest_host: win1
    guest_gateway: 192.0.2.1
    # A guest that installs Docker needs one.
    guest_dns: [192.0.2.1]
    guest_memory: 4g
  hosts:
    alpine1:
      guest_os: alpine
      guest_address: 192.0.2.21/24
    coreos1:
      guest_os: fedora_coreos
      guest_address: 192.0.2.22/24

# The client of the network benchmarks and the databases. It must be outside the guests, and reach them.
lab_clients:
  hosts:
    loadgen: {ansible_host: 192.0.2.30, ansible_user: bench}
