#!/bin/sh
set -eu

# Each job has a file of its own, with the same name in every phase.
fio_on_files() {
    if [ "$PARAM_DIRECT" = true ]; then
        set -- --direct=1 "$@"
    fi
    # shellcheck disable=SC2016
    fio --name=layercost --filename_format='data.$jobnum' --size="$PARAM_SIZE" --numjobs="$PARAM_JOBS" \
        --group_reporting --end_fsync=1 --eta=never --disk_util=0 "$@"
}
