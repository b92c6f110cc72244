#!/bin/sh
set -eu
eval "$PARAM_READY"
