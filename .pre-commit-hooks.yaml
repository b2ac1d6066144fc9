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
