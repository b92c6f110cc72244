#!/bin/sh
set -eu
if [ "${LAYERCOST_SSH_PORT-}" ]; then
    exec layercost-answer poll "$LAYERCOST_SERVER" "$LAYERCOST_SSH_PORT"
fi
exec layercost-answer await "$LAYERCOST_SERVER" "$PARAM_PORT"
