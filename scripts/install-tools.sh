#!/bin/sh
# Installs the programs that some tests need into .tools/, each with a link in .tools/bin.
# Safe to repeat: what is already there at the pinned version is left alone.
set -eu

NODE_MAJOR=24
EMULATE=0.12.2 # Keep pinned: other versions under this name are a different program.
OPENAPI=24.0.0
SARIF_SCHEMA=1.0.0-beta.0
VITEST=5.1.2
JEST=29.7.0
TYPESCRIPT=7.1.2
GO=1.26.3
ACT=0.2.87
ACTIONLINT=1.7.12
OLLAMA=0.24.0
BUBBLEWRAP=0.11.1
CLAUDE_CODE=2.1.358 # docs/agents.md names both versions.
GEMINI_CLI=0.72.0
POSTGRES=18.6
GIT=2.56.0 # For reftable, which needs 2.45.
GIT_LFS=3.7.1
PYTHONS="3.9 3.11 3.14"
OLD_PYTEST=8.4.2 # The last for Python 3.9.
MODEL=HuggingFaceTB/SmolLM2-135M-Instruct
# The commit of each release. tests/releases runs them all beside the new code.
RELEASES="1b01cb3"

root="$(cd "$(dirname "$0")/.." && pwd)"
mkdir -p "$root/.tools/bin"
# Environments record their own path, which must outlast a checkout that only links to the folder.
tools="$(cd "$root/.tools" && pwd -P)"
PATH="$tools/bin:$PATH"

fail() {
    echo "install-tools: $*" >&2
    exit 1
}

# from_conda_forge FOLDER SPEC
from_conda_forge() {
    command -v micromamba >/dev/null || fail "$2 is needed. Put it, or micromamba, on PATH."
    echo "Installing $2" >&2
    rm -rf "${tools:?}/$1"
    micromamba create --quiet --yes --prefix "$tools/$1" --override-channels -c conda-forge "$2" >&2 ||
        fail "micromamba could not install $2."
}

# from_npm NAME VERSION [FOLDER]
from_npm() {
    folder="$tools/${3:-npm}"
    manifest="$folder/node_modules/$1/package.json"
    [ "$(node -p 'require(process.argv[1]).version' "$manifest" 2>/dev/null)" = "$2" ] && return
    command -v npm >/dev/null || fail "npm is needed to install $1. Put it on PATH."
    echo "Installing $1@$2" >&2
    mkdir -p "$folder"
    npm install --prefix "$folder" --save-exact --no-package-lock --ignore-scripts \
        --no-audit --no-fund --no-update-notifier --loglevel error "$1@$2" >&2 ||
        fail "npm could not install $1@$2."
}

install_node() {
    major="$(node -p 'parseInt(process.versions.node)' 2>/dev/null || echo 0)"
    if [ "$major" -lt "$NODE_MAJOR" ]; then
        from_conda_forge node "nodejs=$NODE_MAJOR"
        ln -sf ../node/bin/node ../node/bin/npm "$tools/bin/"
        hash -r
    fi
}

# pinned_package NAME VERSION [BUILD]
pinned_package() {
    if ! ls "$tools/$1/conda-meta/$1-$2"-*.json >/dev/null 2>&1; then
        from_conda_forge "$1" "$1=$2${3:+=$3}"
    fi
}

# pinned_program NAME VERSION [BUILD]
pinned_program() {
    pinned_package "$@"
    ln -sf "../$1/bin/$1" "$tools/bin/"
}

# from_debian PROGRAM PACKAGE. It changes the machine, so only CI does it.
from_debian() {
    command -v "$1" >/dev/null && return
    [ "${CI:-}" = true ] || fail "$1 is needed. Install the package $2."
    echo "Installing $2" >&2
    as_root="$([ "$(id -u)" = 0 ] || echo sudo)"
    { $as_root apt-get update -qq && $as_root apt-get install -qq --yes --no-install-recommends "$2"; } >/dev/null ||
        fail "apt-get could not install $2."
}

# from_model_hub OWNER/NAME
from_model_hub() {
    folder="$tools/models/${1#*/}"
    [ -d "$folder" ] && return
    echo "Installing $1" >&2
    make --silent -C "$root" .venv/installed >&2
    "$root/.venv/bin/python" -c '
import sys, huggingface_hub
# By name, since a mirror of the hub may not list the files of a model.
settings = ["config", "generation_config", "special_tokens_map", "tokenizer", "tokenizer_config"]
for file in ["model.safetensors", *(name + ".json" for name in settings)]:
    huggingface_hub.hf_hub_download(sys.argv[1], file, local_dir=sys.argv[2])
' "$1" "$folder.partial" >&2 || fail "huggingface_hub could not download $1."
    mv "$folder.partial" "$folder"
}

# from_history COMMIT. It installs a built copy, so nothing in it points into this checkout.
from_history() {
    folder="$tools/releases/$1"
    uv="$root/.venv/bin/uv"
    # The tests compare fingerprints, so the release runs on the same Python as the new code.
    python="$root/.venv/bin/python"
    [ -x "$uv" ] || make --silent -C "$root" .venv/installed >&2
    [ "$(cat "$folder/installed" 2>/dev/null)" = "$("$python" --version)" ] && return
    git -C "$root" cat-file -e "$1^{commit}" 2>/dev/null ||
        fail "The release $1 is not in this clone's history. In a shallow clone, run: git fetch --unshallow"
    echo "Installing the release $1" >&2
    rm -rf "$folder"
    mkdir -p "$folder/source"
    git -C "$root" archive "$1" | tar -x -C "$folder/source"
    "$uv" venv --quiet --python "$python" "$folder/venv" >&2 ||
        fail "uv could not make an environment for the release $1."
    # From its own folder, since uv splits the path of a constraints file at spaces.
    "$uv" pip install --quiet --compile-bytecode --python "$folder/venv/bin/python" \
        --directory "$folder/source" --constraint constraints.txt '.[app,bench]' >&2 ||
        fail "uv could not install the release $1."
    "$python" --version >"$folder/installed"
}

install_from_npm() {
    from_npm emulate "$EMULATE"
    ln -sf ../npm/node_modules/.bin/emulate "$tools/bin/"
    from_npm @octokit/openapi "$OPENAPI"
    # The other descriptions take 400 MB.
    find "$tools/npm/node_modules/@octokit/openapi/generated" -name '*.json' ! -name api.github.com.json -delete
    from_npm @microsoft/jest-sarif "$SARIF_SCHEMA"
    from_npm vitest "$VITEST"
    from_npm @vitest/coverage-v8 "$VITEST"
    from_npm jest "$JEST"
    from_npm typescript "$TYPESCRIPT"
    from_npm @anthropic-ai/claude-code "$CLAUDE_CODE" agents
    from_npm @google/gemini-cli "$GEMINI_CLI" agents
}

install_from_conda_forge() {
    pinned_package go-nocgo "$GO" # This build needs no C compiler.
    ln -sf ../go-nocgo/bin/go ../go-nocgo/bin/gofmt "$tools/bin/"
    pinned_program act "$ACT"
    pinned_program actionlint "$ACTIONLINT"
    pinned_program ollama "$OLLAMA" 'cpu*'
    pinned_package bubblewrap "$BUBBLEWRAP"
    ln -sf ../bubblewrap/bin/bwrap "$tools/bin/"
    pinned_package postgresql "$POSTGRES"
    ln -sf ../postgresql/bin/postgres "$tools/bin/"
    pinned_program git-lfs "$GIT_LFS"
    pinned_package git "$GIT"
    ln -sf ../git/bin/git "$tools/bin/newer-git"
    for version in $PYTHONS; do
        [ -x "$tools/python$version/bin/python" ] || from_conda_forge "python$version" "python=$version"
        ln -sf "../python$version/bin/python$version" "$tools/bin/"
    done
    if ! python3.9 -c 'import pytest' 2>/dev/null; then
        python3.9 -m pip install --quiet --disable-pip-version-check --no-warn-script-location \
            --root-user-action ignore "pytest==$OLD_PYTEST" >&2 ||
            fail "pip could not install pytest for Python 3.9."
    fi
}

install_from_debian() {
    from_debian ip iproute2
    from_debian cc gcc
    from_debian cargo cargo
    from_debian chromium chromium
}

install_with_venv() {
    from_model_hub "$MODEL"
    for commit in $RELEASES; do
        from_history "$commit"
    done
}

if [ $# -gt 0 ]; then
    "install_$1"
else
    # First, so that two micromambas never share their cache.
    install_node
    # The groups share nothing, so they run side by side. Unlike `&`, xargs lets Ctrl-C end them all.
    echo from_npm from_conda_forge from_debian with_venv | xargs -n 1 -P 4 sh "$0"
fi
