#!/bin/sh
# Runs ansible-playbook, and has it ask for the sudo password only if one is needed.
set -eu

# Debian's package sudo-rs has no command `sudo`.
sudo=$(command -v sudo || command -v sudo-rs || echo sudo)
# Ansible's workers leave the terminal's session, where sudo remembers no password. So does this probe.
if [ "$(id -u)" != 0 ] && ! setsid --wait "$sudo" --non-interactive true 2>/dev/null; then
    set -- --ask-become-pass "$@"
fi
exec ansible-playbook "$@"
