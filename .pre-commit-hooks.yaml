# Both hooks call the git-review that is on PATH. List them after any formatter.
- id: git-review
  name: git review
  description: Refuse a commit whose changes were not reviewed, or have an open blocker.
  entry: git review hook pre-commit
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: git-review-commit-msg
  name: git review
  description: Apply the same gate to the final index, and to merges.
  entry: git review hook commit-msg
  language: system
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
