budget: 9000
keys:
  app.save: ctrl+w
  app.convert: [f11, ctrl+b]
version: 1
theme: nord
chat:
  url: http://localhost:11434/v1
  model: small
