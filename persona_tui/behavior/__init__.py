"""Rule-based behaviour: labelling a message, choosing guidelines for the reply, and cleaning the reply.

The entry points are `classify`, `guidelines` and `clean`. Each takes a `rules.Rules`.
"""
