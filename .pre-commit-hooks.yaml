- id: persona-check
  name: Check personas
  description: Fails if a runtime would reject or misread a persona.
  entry: persona-tui check .
  language: python
  pass_filenames: false
  always_run: true
- id: persona-review
  name: Review personas
  description: Fails if the commit removes or loosens a boundary, or widens access.
  entry: persona-tui review --strict
  language: python
  pass_filenames: false
  always_run: true
- id: persona-review-message
  name: Review personas
  description: As persona-review, but passes the risks that the commit's message accepts with Accept-Risk.
  entry: persona-tui review --strict --message-file
  language: python
  stages: [commit-msg]
  always_run: true
