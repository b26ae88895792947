- id: haft-check
  name: haft
  description: Stop a commit that changes the code under a decision, until the change is accepted.
  entry: haft check --since HEAD
  language: python
  language_version: python3.15
  pass_filenames: false
  always_run: true
