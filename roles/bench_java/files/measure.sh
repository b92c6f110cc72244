#!/bin/sh
set -eu

# SciMark's clock counts milliseconds, so a kernel needs some time to have a rate at all.
seconds=$PARAM_DURATION
[ "$seconds" -gt 0 ] || seconds=0.1
if [ "$PARAM_SIZE" = large ]; then
    exec layercost-java 256m -cp /opt/scimark/scimark.jar jnt.scimark2.commandline -large "$seconds"
fi
exec layercost-java 32m -cp /opt/scimark/scimark.jar jnt.scimark2.commandline "$seconds"
