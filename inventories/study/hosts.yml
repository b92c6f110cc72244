---
# The study of Mavridis and Karatza (2018): one server that boots Linux, Xen, Windows or ESXi, and a second as its client.
# guests.yml has the guests. Copy this directory, put in your own addresses, and see what a run would do before it does it:
#
#   ansible-playbook -i inventories/study layercost.lab.plan -e layercost_experiment=hypervisors
#
# The study's other parts are the presets `storage`, `databases`, `density` and `energy`. docs/presets.md describes them,
# and docs/stages.md how a run goes from one boot to the next.
all:
  vars:
    # A user who logs in with a key and may become root. The lab sets its guests' logins itself.
    ansible_user: bench

lab_metal:
  hosts:
    srv1:
      ansible_host: 192.0.2.11
      layercost_data_dir: /srv/bench
      # Consent to reboot it between plain Linux and Xen. You boot Windows and ESXi yourself.
      layercost_allow_reboot: true

lab_kvm:
  hosts:
    srv1: {host_kvm_network: bridge, host_kvm_bridge: br0}

lab_xen:
  hosts:
    srv1: {host_xen_network: bridge, host_xen_bridge: br0}

lab_hyperv:
  hosts:
    srv1-win:
      layercost_machine: srv1
      ansible_host: 192.0.2.13
      # An administrator. Keep ansible_password in a vault, or ask for it with --ask-pass.
      ansible_user: Administrator
      ansible_connection: psrp
      host_hyperv_network: bridge
      host_hyperv_switch: External

lab_esxi:
  hosts:
    srv1-esxi:
      layercost_machine: srv1
      ansible_host: 192.0.2.14
      ansible_connection: local
      host_esxi_password: "{{ lookup('ansible.builtin.env', 'ESXI_PASSWORD') }}"
      host_esxi_datastore: datastore1
      host_esxi_port_group: VM Network

lab_clients:
  hosts:
    srv2: {ansible_host: 192.0.2.12}
