#!/bin/sh
set -eu

exec layercost-tomcat "$PARAM_HEAP" "$PARAM_PORT" "$PARAM_WORKERS"
