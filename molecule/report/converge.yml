---
- name: Report on a file of samples
  hosts: local
  gather_facts: false
  roles:
    - role: layercost.lab.report
      report_samples: "{{ playbook_dir }}/samples.csv"
      report_baseline: metal
      report_results_dir: "{{ layercost_data_dir }}/reports"
      report_require_complete: true
