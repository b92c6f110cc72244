#!/bin/sh
# Runs ansible-playbook, and has it ask for the sudo password only if one is needed.
set -eu

# Ansible's workers leave the terminal's session, where sudo remembers no password. So does this probe.
if [ "$(id -u)" != 0 ] && ! setsid --wait sudo --non-interactive true 2>/dev/null; then
    set -- --ask-become-pass "$@"
fi
exec ansible-playbook "$@"
