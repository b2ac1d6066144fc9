- id: reviewer
  name: reviewer
  description: Test and review the branch that is being pushed.
  entry: reviewer hook run
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  # pre-commit hides the output of a hook that passes.
  verbose: true
  minimum_pre_commit_version: "3.2.0"
