- name: amber
  messages:
    - code amber
  expect:
    urgency: high
    prompt_contains:
      - Never page
