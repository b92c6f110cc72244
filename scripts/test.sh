#!/bin/sh
# `make test`, on two cores. Arguments: the scenarios that share a lab and may have other work beside them.
set -eu

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0

echo "Lint, the unit tests and the scenario guest run beside the others. Their output follows."
{ make --no-print-directory lint test-unit && molecule test --scenario-name guest; } >"$log" 2>&1 </dev/null &
beside=$!
scripts/molecule.sh "$@" || status=1
wait "$beside" || status=1
cat "$log"
[ "$status" = 0 ]

# It recovers a planted overhead, which needs a quiet machine.
scripts/molecule.sh experiment
