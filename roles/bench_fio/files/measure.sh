#!/bin/sh
set -eu

# Whole latencies: where I/O is done as it is submitted, the time from then to completion is next to nothing.
run_pattern "$PARAM_DURATION" --lat_percentiles=1 --clat_percentiles=0 --percentile_list=50:95:99 --output-format=json
