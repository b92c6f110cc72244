#!/bin/sh
# Checks every shell script of the checkout with ShellCheck. It needs no root.
# If ShellCheck is missing, micromamba installs conda-forge's build into .venv.
set -eu
cd "$(dirname "$0")/.."

if ! command -v shellcheck >/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "Put ShellCheck on the PATH: your system's package shellcheck, or the program from shellcheck.net." >&2
        echo "Or put micromamba there, which installs it into .venv without root." >&2
        exit 1
    fi
    echo "Installing ShellCheck from conda-forge into .venv."
    micromamba create --yes --quiet --prefix "$PWD/.venv/shellcheck" --override-channels --channel conda-forge shellcheck
    ln -sf ../shellcheck/bin/shellcheck .venv/bin/shellcheck
    PATH=$PWD/.venv/bin:$PATH
fi
find molecule plugins roles scripts tests \( -name '*.sh' -o -path 'roles/toolbox/files/parts/*/layercost-*' \) -exec shellcheck .ci/run {} +
