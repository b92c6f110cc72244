#!/bin/sh
# shellcheck disable=SC2154
exec layercost-probe serve "$size" "$LAYERCOST_LISTEN" "$PARAM_PORT"
