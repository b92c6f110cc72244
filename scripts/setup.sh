#!/bin/sh
# Makes .venv with the locked dependencies, and links this checkout into it as layercost.lab.
# Usage: scripts/setup.sh REQUIREMENTS-FILE
set -eu
cd "$(dirname "$0")/.."

requirements=$1
stamp=.venv/installed-$(basename "$requirements")
# A virtual environment does not survive a move, so its place is part of the stamp.
wanted="$(pwd -P) $(cksum <"$requirements")"
[ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || ! .venv/bin/python -c '' || exit 0

find_python() {
    # The locked ansible-core supports Python 3.11 to 3.13. It runs on a later one, which is all that some systems have.
    for newest in 13 99; do
        # The distribution's first: it is built with optimizations, and Ansible runs a third faster than on pyenv's.
        for python in /usr/bin/python3 python3 python3.13 python3.12 python3.11; do
            "$python" -c "import sys, $1; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $newest))" 2>/dev/null && return
        done
    done
    return 1
}

if ! find_python ensurepip; then
    # ansible-core needs Python 3.11, which Ubuntu 22.04 has beside its own 3.10.
    if find_python os || ! command -v python3 >/dev/null; then
        scripts/install-packages.sh python3-venv
    fi
    find_python ensurepip || scripts/install-packages.sh python3.11-venv
    find_python ensurepip || {
        echo "layercost.lab needs Python 3.11 or later, with its venv module." >&2
        exit 1
    }
fi

echo "Installing the Python packages of $requirements into .venv."
if [ "$(cat .venv/place 2>/dev/null)" != "$(pwd -P)" ] || ! .venv/bin/python -c ''; then
    "$python" -m venv --clear .venv
    pwd -P >.venv/place
fi
# Ansible's bundle has thousands of modules that no run imports, so compiling them all would waste a minute.
.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --require-hashes -r "$requirements"

namespace=$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/ansible_collections/layercost
mkdir -p "$namespace"
ln -sfn "$(pwd -P)" "$namespace/lab"
echo "$wanted" >"$stamp"
