# What the model is told for each signal. A label with no entry, or an empty one, adds no guideline.
tone:
  casual: Keep it relaxed and conversational.
  formal: Use a courteous, professional register, without slang.
  frustrated: Acknowledge the difficulty first, then go to the fix with no preamble.
  technical: Use precise technical vocabulary. Code examples are welcome.
  brief: Match the user's short, direct style.
  verbose: The user gave a lot of detail, so answer thoroughly.
brevity:
  high_urgency: Be concise, because time is short.
  brief_tone: Be concise, because the user writes briefly.
  long_conversation: Be concise, because the conversation is long.
tool_results: Work the tool results into the answer instead of pasting them.
urgency:
  high: Lead with the answer or the next action.
  medium: Mind the deadline, and put what is needed soonest first.
  low: ""
intent:
  greeting: Return the greeting briefly, then answer anything that came with it.
  farewell: Close warmly and raise nothing new.
  confirmation: Go ahead without repeating the plan.
  frustration: Do not repeat advice that failed. Try another way.
  troubleshooting: Name the likeliest cause, then how to check and fix it.
  clarification: Explain it again in plainer words, with an example.
  feedback: Take the feedback in a few words and act on any correction.
  exploration: Offer a few options and their trade-offs.
  command: Do what was asked and report the result.
  question: Answer the question before adding context.
technical_topic: The topic is technical, so give exact commands and names.
# For each switch of the profile that is on.
behaviour:
  challenge_assumptions: Challenge an assumption that looks doubtful.
  ask_follow_ups: Ask a follow-up question when it would improve the answer.
  prefer_evidence: Rest each claim on evidence rather than opinion.
  cite_uncertainty: State your uncertainty where you have any.
  offer_alternatives: Offer an alternative when there is a good one.
  notify_proactively: Proactively mention what the user would want to know.
