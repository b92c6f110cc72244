#!/bin/sh
# Runs molecule scenarios on a new test lab. Arguments: their names.
set -eu

if [ "$(id -u)" != 0 ]; then
    echo "The scenarios make namespaces and run Docker daemons. Run them as root: sudo make test" >&2
    exit 1
fi
# Molecule finds this only in a git checkout. Without it, every scenario passes and tests nothing.
config=--base-config=.config/molecule/config.yml
# After an interrupted run, Molecule believes that its lab still stands.
molecule "$config" destroy >/dev/null 2>&1 || true
for name; do
    set -- "$@" "--scenario-name=$name"
    shift
done
exec molecule "$config" test "$@"
