#!/bin/sh
set -eu
value=1
eval "$PARAM_MEASURE"
[ "$PARAM_SILENT" = true ] || echo "[{\"metric\": \"value\", \"value\": $value, \"unit\": \"count\", \"better\": \"higher\"}]"
