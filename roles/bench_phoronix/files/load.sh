#!/bin/sh
# Installs the tests. A mount and not a link, since build systems resolve links.
# shellcheck disable=SC2154
set -eu

[ -f "$PARAM_SOURCE/pts-core/phoronix-test-suite.php" ] ||
    refuse "source is not the directory of the Phoronix Test Suite: it lacks pts-core/phoronix-test-suite.php."

mkdir "$home"
/.layercost/busybox mount -o bind "$PWD" "$home"
trap '/.layercost/busybox umount -l "$home"' EXIT

if [ "$PARAM_PROFILES" ]; then
    [ -d "$PARAM_PROFILES/test-profiles" ] || [ -d "$PARAM_PROFILES/test-suites" ] || [ -d "$PARAM_PROFILES/download-cache" ] ||
        refuse "profiles has none of the directories test-profiles, test-suites and download-cache."
    for name in test-profiles test-suites openbenchmarking.org; do
        [ ! -d "$PARAM_PROFILES/$name" ] || cp -RL "$PARAM_PROFILES/$name" .
    done
    [ ! -d "$PARAM_PROFILES/download-cache" ] || ln -s "$PARAM_PROFILES/download-cache" .
fi

pts batch-install

# PTS has copied its thousands of other profiles here, and every trial would copy them again.
for profile in test-profiles/*/*; do
    [ -d "installed-tests/${profile#*/}" ] || set -- "$@" "$profile"
done
rm -rf download-cache "$@"
