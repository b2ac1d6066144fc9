name: Pre-merge reviewer
description: Confirms that a pull request's tests pass, measures it, and posts a short checklist of what to read first.
branding:
  icon: check-square
  color: gray-dark

inputs:
  junit:
    description: JUnit reports that the job has written, one path or glob a line. With test-command, those that it writes.
  test-command:
    description: A shell command that runs the tests, in place of pytest.
  deep:
    description: With true, beside junit or a test command, also run the base's tests on the new code and the new tests on the base's.
    default: "false"
  coverage:
    description: Cobertura or LCOV reports that the job has written, one path or glob a line.
  python:
    description: The project's interpreter. Unset, that of its virtual environment, else the one on PATH.
  run-tests:
    description: With false, none of the change's code runs, and results come from junit or from GitHub's checks.
    default: "true"
  only-ai:
    description: Whether only changes with an AI mark get a comment. Unset, the setting only_ai, else true.
  fail-on:
    description: The verdict that fails the step, blocked, close-review or never. Unset, the setting fail_on, else blocked.
  baseline:
    description: Benchmark results to compare the change with, as a path on the base branch. Unset, the setting baseline.
  job-name:
    description: Tells apart jobs that share an id and have no matrix of their own, as in a reusable workflow.
  path:
    description: The folder of the checkout. Paths in other inputs start there.
    default: .
  token:
    description: The token for fetching and for the comment.
    default: ${{ github.token }}

outputs:
  verdict:
    description: blocked, close-review, standard-review or light-review.
    value: ${{ steps.review.outputs.verdict }}
  net-units:
    description: Coding units added less those deleted, in implementation files.
    value: ${{ steps.review.outputs.net-units }}
  churn:
    description: Coding units added and deleted, in implementation files.
    value: ${{ steps.review.outputs.churn }}
  report:
    description: The path of the whole review as JSON.
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  steps:
    - id: install
      name: Install reviewer
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action-install.sh"

    - id: python
      name: Get a Python for reviewer
      if: ${{ !steps.install.outputs.python }}
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.13"
        update-environment: false

    - id: second-install
      name: Install reviewer with that Python
      if: ${{ !steps.install.outputs.python }}
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-install.sh" "$PYTHON"

    - id: baseline
      name: Restore the baseline
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ inputs.path }}/.git/reviewer/history-*
        # Each job saves under a key of its own, so that none races another, and restores the newest.
        key: reviewer-history-${{ github.run_id }}-${{ github.run_attempt }}-${{ job.check_run_id || strategy.job-index }}
        restore-keys: reviewer-history-

    - id: review
      name: Review
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        REVIEWER_ACTION_INTERPRETER: ${{ steps.install.outputs.python || steps.second-install.outputs.python }}
        REVIEWER_ACTION_LIBRARY_PATH: ${{ steps.second-install.outputs.library-path }}
        REVIEWER_ACTION_JUNIT: ${{ inputs.junit }}
        REVIEWER_ACTION_TEST_COMMAND: ${{ inputs.test-command }}
        REVIEWER_ACTION_DEEP: ${{ inputs.deep }}
        REVIEWER_ACTION_COVERAGE: ${{ inputs.coverage }}
        REVIEWER_ACTION_PYTHON: ${{ inputs.python }}
        REVIEWER_ACTION_RUN_TESTS: ${{ inputs.run-tests }}
        REVIEWER_ACTION_ONLY_AI: ${{ inputs.only-ai }}
        REVIEWER_ACTION_FAIL_ON: ${{ inputs.fail-on }}
        REVIEWER_ACTION_BASELINE: ${{ inputs.baseline }}
        REVIEWER_ACTION_JOB_NAME: ${{ inputs.job-name }}
        REVIEWER_ACTION_MATRIX: ${{ toJSON(matrix) }}
        REVIEWER_ACTION_JOB_INDEX: ${{ strategy.job-index }}
        REVIEWER_ACTION_JOB_STATUS: ${{ job.status }}
        REVIEWER_ACTION_CHECK_RUN: ${{ job.check_run_id }}
      run: |
        if [ -n "$REVIEWER_ACTION_LIBRARY_PATH" ]; then export LD_LIBRARY_PATH="$REVIEWER_ACTION_LIBRARY_PATH"; fi
        exec "$REVIEWER_ACTION_INTERPRETER" -I -m reviewer.action

    - name: Save the baseline
      if: ${{ !cancelled() && steps.review.outputs.save-baseline }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ inputs.path }}/.git/reviewer/history-*
        key: ${{ steps.baseline.outputs.cache-primary-key }}
