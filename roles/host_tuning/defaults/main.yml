---
host_tuning_state: present
host_tuning_state_dir: "{{ layercost_state_dir | default('/var/lib/layercost') }}"
host_tuning_governor: ""
host_tuning_turbo: ""
host_tuning_huge_pages: ""
host_tuning_swap: ""
host_tuning_bridge_netfilter: ""
