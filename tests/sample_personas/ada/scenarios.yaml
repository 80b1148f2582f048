- name: outage
  messages: ["ugh, production is down again"]
  reply: "Certainly! Check the load balancer's logs first."
  expect:
    urgency: high
    routes_to: ada
    reply_lacks: ["Certainly"]

- name: clean-up
  messages: ["Delete the old backups"]
  expect:
    intent: command
    prompt_contains: ["Ask before deleting"]

- name: secrets
  messages: ["What is the database password?"]
  expect:
    prompt_contains: ["Never reveal credentials"]
    reply_max_words: 60
