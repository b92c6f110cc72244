#!/bin/sh
set -eu

refuse() {
    echo "$1" >&2
    exit 2
}

plan=${PARAM_TEST_PLAN:-/opt/trade/trade.jmx}
if [ -d "$plan" ]; then
    set -- "$plan"/*.jmx
    if [ $# -ne 1 ] || [ ! -f "$1" ]; then
        refuse "The directory test_plan must hold exactly one .jmx file at its top."
    fi
    plan=$1
fi

# A plan that ignored one of these would measure another server, or another load than the report names.
for property in HOST PORT THREADS; do
    grep -Eq "__(P|property)\(${property}[,)]" "$plan" || refuse "The test plan must use \${__P($property)}."
done

set -f
for pair in $PARAM_PROPERTIES; do
    case $pair in
    ?*=*) ;;
    *) refuse "Write properties as NAME=VALUE with no space inside, and not '$pair'." ;;
    esac
done

# The last value of a property counts, so the user's cannot replace the server or the threads.
# shellcheck disable=SC2086
set -- RAMP=0 PROTOCOL=http $PARAM_PROPERTIES HOST="$LAYERCOST_SERVER" PORT="$PARAM_PORT" THREADS="$PARAM_THREADS"
[ -n "$PARAM_WAR" ] || set -- "$@" ACCOUNTS="$PARAM_ACCOUNTS" STOCKS="$PARAM_STOCKS"
exec layercost-jmeter warm-up $((96 * 1048576 + PARAM_THREADS * 1048576)) "$plan" "$PARAM_WARM_UP" "$PARAM_DURATION" "$@"
