#!/usr/bin/env bash
# Installs reviewer for action.yml, apart from the project's environment, and sets the output `python`.
# Without a Python that is new enough it sets nothing, and action.yml comes back with one as $1.
set -euo pipefail

source="$(cd "$(dirname "$0")/.." && pwd)"
# Neither the project's folder nor its settings for Python and pip may steer the install.
cd "$RUNNER_TEMP"
unset PYTHONPATH PYTHONHOME PIP_CONSTRAINT PIP_PREFIX PIP_REQUIRE_HASHES PIP_TARGET PIP_USER PIP_NO_DEPS PIP_NO_BUILD_ISOLATION

candidates=("$@")
# The versions that constraints.txt has wheels for come first.
[ $# -gt 0 ] || candidates=(python3.13 python3.12 python3.11 python3.14 python3 python)
suitable='import ensurepip, sys; sys.exit(sys.version_info < (3, 11) or sys.implementation.name != "cpython")'

for candidate in "${candidates[@]}"; do
    "$candidate" -I -c "$suitable" >/dev/null 2>&1 || continue
    venv="$(mktemp -d "$RUNNER_TEMP/reviewer-venv-XXXXXX")"
    "$candidate" -I -m venv "$venv"
    python="$venv/bin/python"
    [ -e "$python" ] || python="$venv/Scripts/python.exe"
    "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile \
        --constraint "$source/constraints.txt" "$source"
    echo "python=$python" >>"$GITHUB_OUTPUT"
    exit 0
done

if [ $# -gt 0 ]; then
    echo "::error title=reviewer::No Python 3.11 or newer runs here. Put one on PATH, with its venv module."
    exit 2
fi
