---
argument_specs:
  main:
    short_description: Show each overhead across many runs, with what changed between them
    description:
      - Works on the controller. Relative paths start where Ansible was run.
    options:
      trend_runs:
        description: A glob of run directories, or a list of globs. Without it, all runs in C(trend_results_dir).
        type: raw
        default: "{{ layercost_runs | default([]) }}"
      trend_results_dir:
        description: The directory of results.
        type: str
        default: "{{ layercost_results_dir | default('results') }}"
      trend_output_dir:
        description: Where to write the files. By default, C(trend_results_dir).
        type: str
        default: ""
      trend_allow_damaged:
        description: Whether to succeed although a run is damaged. Such a run is named and left out in either case.
        type: bool
        default: false
