---
- name: Check a budget on a file of samples
  hosts: local
  gather_facts: false
  roles:
    - role: layercost.lab.report
      report_samples: "{{ playbook_dir }}/../report/samples.csv"
      report_baseline: metal
      report_results_dir: "{{ layercost_data_dir }}/compared"
      report_pages: false
    - role: layercost.lab.compare
      compare_after: "{{ layercost_data_dir }}/compared/latest"
      compare_budgets: [{stack: "*", max_pct: 900}]
