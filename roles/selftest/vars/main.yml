---
# Each is a file in tasks/steps.
__selftest_all: "{{ ['choose_guest', 'provision_host'] + __selftest_life + ['remove'] }}"
__selftest_life: [make, boot, docker, second_run, pause, wake, write, reset]

__selftest_plan: "{{ hostvars[selftest_host].selftest_plan }}"
__selftest_has_host: "{{ hostvars[selftest_host].selftest_is_ready | default(false) }}"
__selftest_wanted: "{{ (selftest_hosts | split(',') if selftest_hosts is string else selftest_hosts) | select }}"
# Seconds. ssh would wait far longer for a guest that has died.
__selftest_patience: 300
__selftest_boot_id: cat /proc/sys/kernel/random/boot_id
# One on each disk.
__selftest_files: /home/layercost-selftest /var/lib/layercost/layercost-selftest
__selftest_collections:
  - layercost.lab
  - ansible.windows
  - community.docker
  - community.general
  - community.libvirt
  - community.vmware
  - openstack.cloud
