#!/usr/bin/env bash
# Installs reviewer for action.yml, apart from the project's environment, and sets the output `python`.
# Without a Python that is new enough it sets nothing, and action.yml comes back with one as $1.
set -euo pipefail

source="$(cd "$(dirname "$0")/.." && pwd)"
# Neither the project's folder nor its settings for Python and pip may steer the install.
cd "$RUNNER_TEMP"
unset PYTHONPATH PYTHONHOME PIP_CONSTRAINT PIP_PREFIX PIP_REQUIRE_HASHES PIP_TARGET PIP_USER PIP_NO_DEPS PIP_NO_BUILD_ISOLATION

is_suitable() {
    "$1" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11) or sys.implementation.name != "cpython")'
}

install_with() {
    venv="$(mktemp -d "$RUNNER_TEMP/reviewer-venv-XXXXXX")"
    "$1" -I -m venv "$venv"
    python="$venv/bin/python"
    [ -e "$python" ] || python="$venv/Scripts/python.exe"
    "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile \
        --constraint "$source/constraints.txt" "$source"
    echo "python=$python" >>"$GITHUB_OUTPUT"
}

if [ $# -eq 0 ]; then
    # The versions that constraints.txt has wheels for come first.
    for candidate in python3.13 python3.12 python3.11 python3.14 python3 python; do
        if is_suitable "$candidate" >/dev/null 2>&1; then
            install_with "$candidate"
            break
        fi
    done
    exit 0
fi

if [ "$(uname)" = Linux ]; then
    # setup-python's builds look for libpython where GitHub's own machines keep it, and a container has it elsewhere.
    export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$(dirname "$(dirname "$1")")/lib"
    echo "library-path=$LD_LIBRARY_PATH" >>"$GITHUB_OUTPUT"
fi
if ! is_suitable "$1"; then
    echo "::error title=reviewer::The Python from actions/setup-python does not run here; its error is above." \
        "Put Python 3.11 or newer on PATH, with its venv module."
    exit 2
fi
install_with "$1"
