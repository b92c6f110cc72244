#!/bin/sh
# Runs Molecule scenarios on a new test lab.
# Usage: scripts/molecule.sh [--clean-up-first] NAME...
# --clean-up-first removes what an interrupted run of these scenarios has left.
set -eu

if [ "$(id -u)" != 0 ]; then
    echo "The scenarios make namespaces and run Docker daemons. Run them as root: sudo make test" >&2
    exit 1
fi
# Molecule finds this only in a git checkout. Without it, every scenario passes and tests nothing.
config=--base-config=.config/molecule/config.yml

clean_up_first=no
if [ "$1" = --clean-up-first ]; then
    clean_up_first=yes
    shift
fi
uses_shared_lab=no
for name; do
    grep -qs '^shared_state: false' "molecule/$name/molecule.yml" || uses_shared_lab=yes
    set -- "$@" "--scenario-name=$name"
    shift
done

if [ $clean_up_first = yes ]; then
    molecule "$config" destroy "$@" >/dev/null 2>&1 || true
fi
# After an interrupted run, Molecule believes that the shared lab still stands.
# A scenario with a lab of its own leaves the shared one alone, since another may be using it.
if [ $uses_shared_lab = yes ]; then
    molecule "$config" destroy >/dev/null 2>&1 || true
fi
exec molecule "$config" test "$@"
