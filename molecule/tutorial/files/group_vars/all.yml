---
# An emulated guest is slow. Three rounds in three boots are the fewest that can give a guest a verdict.
layercost_rounds: 3

# The controller and other tests run on the measured machine, so it is never quiet.
monitor_quiet_wait: 0
monitor_repeats: 0

# The lab's keys stay out of the home directory.
layercost_ssh_dir: /var/lib/layercost-test-tutorial/ssh
