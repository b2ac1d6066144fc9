# The change's code runs only in the first job, whose token cannot write.
name: Tests
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]
  # A baseline that is cached on the default branch serves every pull request.
  push:
    branches: [main]

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
      - run: pip install . pytest
      - run: pytest --junitxml=report.xml
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: report.xml

  reviewer:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: junit
          path: ${{ runner.temp }}/junit
      - uses: OWNER/reviewer@REF # zizmor: ignore[unpinned-uses] Put a commit id in place of REF.
        # With no report to download, the review says that the tests are unconfirmed.
        if: ${{ !cancelled() }}
        with:
          junit: ${{ runner.temp }}/junit/*.xml
