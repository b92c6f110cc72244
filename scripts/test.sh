#!/bin/sh
# `make test`, on two cores. Arguments: the scenarios that share a lab and may have other work beside them.
set -eu

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0

echo "The scenario guest and the unit tests run beside the other tests. Their output follows."
{
    molecule --base-config=.config/molecule/config.yml test --scenario-name guest || status=1
    make --no-print-directory test-unit && [ "$status" = 0 ]
} >"$log" 2>&1 </dev/null &
beside=$!
# Lint comes first, so that the two labs do not install Docker at the same time.
make --no-print-directory lint && scripts/molecule.sh "$@" || status=1
wait "$beside" || status=1
cat "$log"
[ "$status" = 0 ]

# These recover a planted overhead and a known load, which needs a quiet machine. `make test-lab` runs all of the first.
slow='test_deleting or test_faults.py or test_interruptions or test_manual or test_ssh'
PYTEST_ADDOPTS="-k 'not ($slow)'" scripts/molecule.sh experiment monitor
