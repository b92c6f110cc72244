#!/bin/sh
set -eu

# SciMark's clock counts milliseconds, so a kernel needs some time to have a rate at all.
seconds=$PARAM_DURATION
[ "$seconds" -gt 0 ] || seconds=0.1
main=jnt.scimark2.commandline
[ "$PARAM_WARM_UP" = false ] || main=layercost.scimark.Warmed
set -- -cp /opt/scimark/scimark.jar:/opt/scimark/classes "$main"
if [ "$PARAM_SIZE" = large ]; then
    exec layercost-java 256m "$@" -large "$seconds"
fi
exec layercost-java 32m "$@" "$seconds"
