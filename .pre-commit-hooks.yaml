- id: reviewer
  name: reviewer
  description: Test and review the branch that is being pushed.
  # -E and -P keep a project's own `hooks` or `reviewer` folder from being imported in place of ours.
  entry: python -E -P -m reviewer hook run
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  # pre-commit hides the output of a hook that passes.
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: reviewer-staged
  name: reviewer (staged)
  description: Check the branch with what is staged, and run no tests.
  entry: python -E -P -m reviewer review --staged --no-tests
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
