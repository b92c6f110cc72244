#!/bin/sh
set -eu
# The messages of tcp_rr and tcp_connect have the least size. Most other tests ignore it.
# shellcheck disable=SC2034
size=${PARAM_SIZE-${PARAM_MESSAGE_SIZE-16}}
