---
argument_specs:
  main:
    short_description: Write and print the report of a run, or of a file of samples
    description:
      - Writes samples.csv and the report into the run directory, and prints the overheads.
      - Works on the controller. Relative paths start where Ansible was run.
    options:
      report_run:
        description: The run directory. If this and O(report_samples) are empty, C(latest) in O(report_results_dir).
        type: str
        default: "{{ layercost_run | default('') }}"
      report_samples:
        description: A CSV or JSON file of samples, to report on as a new run directory.
        type: str
        default: "{{ layercost_samples | default('') }}"
      report_baseline:
        description: >-
          The stack that all others are compared with. A run is then reported in a copy.
          O(report_samples) need it, unless each names its own.
        type: str
        default: "{{ layercost_baseline | default('') }}"
      report_margin_pct:
        description: For O(report_samples), the overhead within which a stack is equivalent. A run has its own.
        type: float
        default: 2.0
      report_results_dir:
        description: The directory that holds the runs.
        type: str
        default: "{{ layercost_results_dir | default('results') }}"
      report_require_complete:
        description: Fail, after writing and printing everything, if a trial failed or did not run.
        type: bool
        default: false
      report_pages:
        description: Whether to write report.html, report.md and the figures too.
        type: bool
        default: true
      report_details:
        description: Whether to print every metric and every remark, and not only the headlines.
        type: bool
        default: "{{ layercost_details | default(false) }}"
