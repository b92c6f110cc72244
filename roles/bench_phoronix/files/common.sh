#!/bin/sh
set -eu

# Installed tests remember their path, and $PWD differs every time. Each trial has a /tmp of its own.
home=/tmp/phoronix

refuse() {
    echo "phoronix: $1" >&2
    exit 1
}

# pts COMMAND: runs a command of PTS on the tests. Its exit status says nothing, so our module leaves the outcome in a file.
pts() {
    mkdir -p modules tmp
    cp /opt/phoronix/user-config.xml .
    cp /opt/phoronix/layercost_*.php modules
    # Not PTS's launcher, which hands its arguments to a shell.
    set -f
    # shellcheck disable=SC2086
    PTS_DIR=$PARAM_SOURCE PTS_USER_PATH_OVERRIDE=$home/ PTS_MODE=CLIENT PTS_SILENT_MODE=1 PHP_BIN=/usr/bin/php \
        NO_EXTERNAL_DEPENDENCIES=1 TMPDIR=$home/tmp \
        php -d allow_url_fopen=0 /opt/phoronix/start.php "$1" $PARAM_TEST </dev/null >pts.log 2>&1 || true
    set +f
    sed -n '/PTS_IS_DAEMONIZED/d; /MISSING .* OPTIONAL/d; s/ *$//; s/^ *\(..*\)/  \1/p' pts.log | tail -n 200 >&2
    [ ! -e refused ] || refuse "$(cat refused)"
    [ -e finished ] || refuse "PTS stopped before the end of $1."
    rm -r finished pts.log tmp
}
