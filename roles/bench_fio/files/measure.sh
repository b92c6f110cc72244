#!/bin/sh
set -eu

set -- --rw="$PARAM_PATTERN" --bs="$PARAM_BLOCK_SIZE" --ioengine="$PARAM_ENGINE" --iodepth="${PARAM_DEPTH:-1}"
case $PARAM_PATTERN in
readwrite | randrw) set -- "$@" --rwmixread="$PARAM_READ_PCT" ;;
esac

# Whole latencies: where I/O is done as it is submitted, the time from then to completion is next to nothing.
fio_on_files "$@" --time_based --runtime="$PARAM_DURATION" --allow_file_create=0 --overwrite=1 \
    --lat_percentiles=1 --clat_percentiles=0 --percentile_list=50:95:99 --output-format=json
