---
- name: Show the trend of a file of samples
  hosts: local
  gather_facts: false
  roles:
    - role: layercost.lab.report
      report_samples: "{{ playbook_dir }}/../report/samples.csv"
      report_baseline: metal
      report_results_dir: "{{ layercost_data_dir }}/followed"
      report_pages: false
    - role: layercost.lab.trend
      trend_results_dir: "{{ layercost_data_dir }}/followed"
