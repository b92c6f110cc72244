#!/bin/sh
set -eu
become_server "$LAYERCOST_LISTEN" "$PARAM_CACHE_SIZE"
