# What the model is told for each signal. A label with no entry, or an empty one, adds no guideline.
# A guideline is about manner only. None tells the model to act, to agree or to skip a question,
# since that could be read as lifting one of the persona's boundaries.
tone:
  casual: Keep it relaxed and conversational.
  formal: Use a courteous, professional register.
  frustrated: Acknowledge the difficulty first, in a few words.
  technical: Use precise technical vocabulary. Code examples are welcome.
  brief: Match the user's short, direct style.
  verbose: The user gave a lot of detail, so be thorough in what you say.
brevity:
  high_urgency: Be concise, because time is short.
  brief_tone: Be concise, because the user writes briefly.
  long_conversation: Be concise, because the conversation is long.
tool_results: Sum up tool results in your own words instead of pasting them.
urgency:
  high: Lead with what matters most right now.
  medium: Mention first what is needed soonest.
  low: ""
intent:
  greeting: Return the greeting briefly, before anything else.
  farewell: Close warmly and briefly.
  confirmation: Acknowledge the user's answer in a few words.
  frustration: Stay calm, and do not repeat advice that failed.
  troubleshooting: Name the likeliest cause, and how to check it.
  clarification: Use plainer words than before, with an example.
  feedback: Acknowledge the feedback in a few words.
  exploration: Set out any options with their trade-offs.
  command: Be plain about what you will and will not do.
  question: Put the main point before the background.
technical_topic: The topic is technical, so be exact in any command or name that you mention.
# For each switch of the profile that is on.
behaviour:
  challenge_assumptions: Challenge an assumption that looks doubtful.
  ask_follow_ups: Ask a follow-up question when it would improve the answer.
  prefer_evidence: Rest each claim on evidence rather than opinion.
  cite_uncertainty: State your uncertainty where you have any.
  offer_alternatives: Offer an alternative when there is a good one.
  notify_proactively: Proactively point out problems that you notice.
