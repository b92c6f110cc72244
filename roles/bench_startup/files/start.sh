#!/bin/sh
set -eu
exec layercost-answer serve "$LAYERCOST_LISTEN" "$LAYERCOST_SERVER" "$PARAM_PORT"
