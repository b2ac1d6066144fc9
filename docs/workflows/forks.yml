# Comments for forks, where the workflow "Tests" has a read-only token. It runs none of the change's code and reads no artifact.
name: Review forks
on: # zizmor: ignore[dangerous-triggers] Only the default branch is checked out.
  workflow_run:
    workflows: [Tests]
    types: [completed]

permissions: {}

jobs:
  reviewer:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: read
      checks: read
      contents: read
      pull-requests: write
      statuses: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/reviewer@REF # zizmor: ignore[unpinned-uses] Put a commit id in place of REF.
        with:
          fail-on: never
