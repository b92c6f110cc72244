---
argument_specs:
  main:
    short_description: Fail if an overhead has grown, or is beyond its budget
    description:
      - Works on the controller. Relative paths start where Ansible was run.
    options:
      compare_before:
        description: The earlier run. Without it, only the budgets are checked.
        type: str
        default: "{{ layercost_before | default('') }}"
      compare_after:
        description: The later run, which the budgets are about.
        type: str
        default: "{{ layercost_after | default(layercost_results_dir | default('results') ~ '/latest') }}"
      compare_budgets:
        description: A list, each with C(stack) and C(max_pct), and optionally C(workload) and C(metric).
        type: raw
        default: "{{ layercost_budgets | default([]) }}"
      compare_threshold_pct:
        description: By how many percent a slowdown may grow.
        type: raw
        default: 2
      compare_metrics:
        description: Or C(all), to compare every metric that has an overhead.
        type: str
        choices: [headline, all]
        default: headline
      compare_gate_raw:
        description: Whether raw values that got worse fail too.
        type: bool
        default: false
      compare_strict:
        description: Whether a check fails unless it is shown to be within its limit.
        type: bool
        default: false
      compare_junit:
        description: Where to write JUnit XML. By default, C(compare.xml) in the later run.
        type: str
        default: ""
