---
__host_xen_data_dir: "{{ layercost_data_dir | default('/var/lib/layercost') }}"
__host_xen_state_dir: "{{ layercost_state_dir | default('/var/lib/layercost') }}"
__host_xen_may_reboot: "{{ layercost_allow_reboot | default(false) | bool }}"
__host_xen_has_booted: "{{ __host_xen_found.boot == host_xen_boot and not __host_xen_found.is_stale }}"
__host_xen_titles:
  xen: Xen
  linux: plain Linux
__host_xen_running: "{{ __host_xen_titles[__host_xen_found.boot] }}{{ ' with other settings for dom0' if __host_xen_found.is_stale else '' }}"
