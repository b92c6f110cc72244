# shellcheck shell=sh

# wrk_for SECONDS
wrk_for() {
    # wrk leaves responses that are slower than the timeout out of its latencies, and counts them as errors.
    wrk --threads "$PARAM_WRK_THREADS" --connections "$PARAM_THREADS" --duration "$1" --timeout 60 --latency \
        "http://$LAYERCOST_SERVER:$PARAM_PORT/index.html"
}
