version: 1
signals:
  urgency:
    high:
      - code amber
strip:
  - Long story short
