#!/bin/sh
# Apache writes this file once it listens, and then starts its workers.
set -eu
read -r server <httpd.pid
set -- "/proc/$server/task/"*
[ $# -ge $((PARAM_THREADS + 16)) ]
