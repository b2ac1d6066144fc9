name: Tests
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]
  merge_group:
  # A baseline that is cached on the default branch serves every pull request.
  push:
    branches: [main]

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    strategy:
      fail-fast: false
      matrix:
        python: ["3.10", "3.13"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: ${{ matrix.python }}
      - run: pip install . pytest
      - run: pytest --junitxml=report.xml
      - uses: OWNER/reviewer@REF # zizmor: ignore[unpinned-uses] Put a commit id in place of REF.
        if: ${{ !cancelled() }}
        with:
          junit: report.xml
