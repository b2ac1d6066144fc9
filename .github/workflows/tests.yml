name: Tests
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]
  merge_group:
  push:
    branches: [main]

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0 # The releases are installed from the history.
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.11"
      - name: Provide micromamba, for the programs that tests need
        run: |
          "$CONDA/bin/conda" create --quiet --yes --prefix "$RUNNER_TEMP/mamba" --override-channels -c conda-forge micromamba
          sudo ln -s "$RUNNER_TEMP/mamba/bin/micromamba" /usr/local/bin/
      - name: Allow the network namespace that act runs in
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          ARGS: --junitxml=${{ runner.temp }}/report.xml
      - uses: ./ # zizmor: ignore[self-repository] The checkout is the version under test.
        if: ${{ !cancelled() }}
        with:
          junit: ${{ runner.temp }}/report.xml

  # The tests that need only git and Python, and no file name or permission that these systems lack.
  core:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint constraints.txt --editable '.[dev]'
      - run: >-
          python -m pytest -n auto
          tests/checklist
          tests/baseline/test_cache.py
          tests/checks/test_every_language_code.py
          tests/gate/test_junit.py
          tests/gate/test_pytest_run.py
          tests/gate/test_subtests.py
          tests/gate/test_windows.py
          tests/git/test_clones.py
          tests/git/test_revisions.py
          tests/git/test_uncommitted.py
          tests/units/python/test_newer_syntax.py
          tests/units/test_counts.py
          tests/units/test_moves.py
          tests/units/test_roles.py
          tests/units/typescript/test_typescript_units.py
