# What cleaning removes, by rule name. The notation is described in words.yaml; its lists and those of
# filler_words.yaml both apply.
#   place            opening: before any content. closing: after everything. anywhere: at any sentence.
#                    amid chat: at either end, or among other sentences in a paragraph that gives no
#                    examples, in a reply that drafts nothing
#   sentences        are removed when they are a whole sentence
#   starts           are removed with the rest of their sentence, if that only names a topic: plain words in
#                    one clause, with no number and no word from <caveat>
#   unless           more words that a topic may not have
#   lead_ins         are removed when a comma, colon or dash sets them apart from a clause
#   before           the only words, or pairs of words, that a lead-in may come before
#   takes_name       the reader's name may follow it: "Great question, Sam!"
#   is_aside         it is not an answer, so a "But" after it refers to the filler before it
#   is_follow_up     it is filler only after another sign-off
#   is_exclaimed     with a full stop it may be advice ("Enjoy your coffee black."), so it stays
#   stays_in_drafts  it also stays at the end of a card, speech or poem, or at the start of a signed letter

empty opener:
  place: opening
  sentences: &openers
    - sure|certainly|absolutely|definitely|alright|okay|ok|gladly
    - sure thing
    - (but|why) of course
    - most certainly
    - all right
    - no problem (at) (all)
    - you got it
    - with pleasure
  lead_ins: *openers

empty cheer:
  place: opening
  sentences:
    - great|awesome|wonderful|fantastic|excellent|perfect
    - got it
    - understood
    - no worries
    - (oh) (,) wow|whoa|ooh|oooh|haha|ha|aw|aww
    - (so) (,) let us dive|jump|dig (right|straight) in|into|deeper (it|this|that) (together)
    - let me explain
    - my pleasure
    - (so|now) (,) let us|me break|unpack|walk|think|work|talk|go|explore|tackle (you) (through) it|this|that (down|through) <manner>*
    - (so) (,) buckle up
    - (so) (,) let us get started|going
    - (so) (,) let us get (right|straight) to|into it
  before: [i, let, here, now, we, the, that, this]
  lead_ins:
    - great|awesome|perfect|understood
    - got it
    - no worries

praise for asking:
  place: opening
  takes_name: true
  is_aside: true
  sentences:
    - (ah|oh|ooh|wow) (,) (what|such) (a|an|another) <also-praise>* <praise> <also-praise>* <remark>
    - (ah|oh|ooh|wow|now) (,) that|this|those|these is|are (such) (a|an|some|all|both) <also-praise>* <praise> <also-praise>* <remark> (to) (ask|consider|explore|raise)
    - it is a|an <also-praise>* <praise> <also-praise>* question
    - (<gasp>) (,|—) (now) (that|this|those|these|what) (is|are) (<very>) (a|an|some) <lavish>* <glowing> <lavish>* question|questions <chatter>*
    - (<gasp>) (,|—) that|this|what (is) (<very>) a|an <lavish>* <glowing> <lavish>* <utterance> <chatter>*
    - (<gasp>) (,|—) (that|this|what) (is) (such) a|an|the (_ly|<very>) <glowing> (,|and) (and) (_ly|<very>) _ question <chatter>*
    - (<gasp>) (,|—) (that|this|what) (is) (such) a|an|the (_ly|<very>) _ ,|and (_ly|<very>) <glowing> question <chatter>*
    - (<gasp>) (,|—) that|this is the (<very>) perfect <utterance>|way <chatter>*
    - (<gasp>) (,|—) (that|this|what) (is) (such) (a|an) <lavish>* <glowing> <lavish>* <utterance> ,|— (and) it|one|that (that) (<very>) gets|goes|cuts|touches <chatter>*
    - (<gasp>) (,|—) (a|an) <lavish>* <glowing> <lavish>* point|points|observation|insight|framing
    - (<gasp>) (,|—) that|this|what (is) (<very>) a|an <lavish>* <gushing>|<flattering> <lavish>* idea|concept|image|vision|way|thing|take|one <chatter>*
    - (<gasp>) (,|—) you (have|are) ask+|raise+|make+|made|bring+|brought|pose+ (up) (<very>) (a|an|some) <lavish>* <glowing> <lavish>* <utterance> <chatter>*
    - (<gasp>) (,|—) your <utterance>|idea is|are <lavish>* <gushing> <chatter>*
    - (<gasp>) (,|—) i (<very>) love this|that|these|your <utterance>|idea|line|direction|<virtue> <chatter>*
    - (<gasp>) (,|—) (now) (that|this) (is) (exactly|precisely) the (right|perfect|age|million|big) (old|dollar) question (to) (ask|be) (asking)
    - (<gasp>) (,|—) (that|this) (is) (a|an) <praise> follow up (question)
    - (<gasp>) (,|—) (i) (am) (<very>) (<very>) glad (that) you asked|brought|raised|said|shared|reached|mentioned <chatter>*
    - (that|this) (is) (a) (<very>) fair|valid|important|smart|deep question|point
    - you (have|are) ask+|raise+|make+|made|bring+|brought|pose+|touch+|hit|highlight+ (up|on|upon) (a|an|some|several) <also-praise>* <praise>|valid|fair|important <also-praise>* <remark>
    - (ah|oh|ooh) (,) (i) (<very>) love this|that|the|your <remark>
    - (i) (am) (<very>) glad (that) you brought|raised this|that|it (up)
    - (i) (am) (<very>) glad (that) you asked (that|this)
    - thank|thanks (you) (so|very) (much) for asking (that|this)
    - thank|thanks (you) (so|very) (much) for your|the|this|such (a|an) (<praise>) question
    - thank|thanks (you) for reaching out
  lead_ins:
    - (ah|oh|ooh|wow) (,) (that|this|what) (is) (such) (a|an) <also-praise>* <praise> <also-praise>* question|questions|point|observation
    - (<gasp>) (,|—) (that|this|what) (is) (such) (a|an) <lavish>* <glowing>|fair <lavish>* question|questions|point|points
    - you (have) ask+|raise+|make a|an <also-praise>* <praise>|valid <also-praise>* question|point
    - (i) (am) (<very>) glad (that) you asked (that|this)
    - thank|thanks (you) for asking (that|this)
    - thank|thanks (you) for your|the|this (<praise>) question
    - thank|thanks (you) for reaching out
  starts:
    - (ah|oh|ooh|wow) (,) that|this is a|an <also-praise>* <praise> <also-praise>* <remark> about|on|of|to|regarding
    - (ah|oh|ooh|wow) (,) what a|an <also-praise>* <praise> <also-praise>* <remark> about|on|of|to|regarding
    - <praise> question about|on|regarding
    - (<gasp>) (,|—) that is (<very>) a|an <lavish>* <gushing>|<flattering> <lavish>* <utterance>|way|idea|image about|on|of|to|into|between
    - (<gasp>) (,|—) you (have|are) (<very>) hit|touched|touching|tapped|tapping|put (your) (finger) on|upon|into something <lavish>* <glowing> <lavish>* about|with
    - that|this|what (is) a|an <lavish>* <glowing> <lavish>* question (,) and a|an <lavish>* <glowing> <lavish>* <utterance>|<remark> on|of|to|about
    - that|this|what (is) (such) a|an <lavish>* <glowing> <lavish>* articulation|framing|distillation|encapsulation|synthesis of
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> ,|— (and) (one) that|it|which (really) touches|gets|goes|delves|cuts
    - that|this is a|an <also-praise>* <praise> <also-praise>* <remark> (and) (one) that|it|which (really) touches|gets|goes|delves|cuts
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> (,|—) and a|an <also-praise> <also-praise>* <remark>|one
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> ,|— (and) i am (<very>) glad|happy|excited
    - you (have|are) ask+|raise+|make+|made|bring+|brought|touch+|hit (up|on|upon) (a|an|some|several) <also-praise>* <praise>|valid|fair|important <remark> about|regarding
  unless: [<auxiliary>, that, which, where, when, not, ","]

gushing:
  place: opening
  is_aside: true
  is_exclaimed: true
  starts:
    - (<gasp>) (,|—) what a|an (<very>|_ly) <gushing>|<flattering>
  unless: [<auxiliary>, that, which, where, when, not, ","]

praise before answer:
  place: opening
  is_aside: true
  before: [the, it, there, i, you, here, we, let, yes, no]
  lead_ins:
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> , and
    - that|this|what (is) a|an <also-praise>* <flattering> <also-praise>* <proposal> , and
    - (<gasp>) (,|—) (that|this|what) (is) (such) (a|an) <lavish>* <glowing> <lavish>* <utterance> ,|— and
    - (<gasp>) (,|—) that|this|what (is) (such) a|an <lavish>* <glowing> <lavish>* <utterance>
    - (<gasp>) (,|—) (i) (<very>) love this|that|it (<utterance>|idea)
    - (<gasp>) (,|—) you are absolutely|completely|totally|entirely|so|quite|exactly right|correct ,|— and
    - good|great|nice catch|call ,|— and

flattery:
  place: opening
  takes_name: true
  sentences:
    - &right (<gasp>) (,|—) you are absolutely|completely|totally|entirely|so|quite|exactly|100 (%) right|correct
    - (<gasp>) (,|—) you are absolutely|completely|totally|entirely|so|quite|exactly right|correct about|on that|this
    - (<gasp>) (,|—) you are (<very>) right to ask|question|wonder|notice|flag|point|call|push|press|challenge|raise|bring <chatter>*
    - (<gasp>) (,|—) that|this is (getting) (<very>) (<very>) (more) (and) (more) <gushing>|interesting (,) (and) (<very>) (<gushing>)
    - (<gasp>) (,|—) (how) (<very>) brilliant|fascinating|delightful|exciting|intriguing
    - (that) (is) (<very>) beautifully|brilliantly|perfectly|wonderfully|nicely|well|eloquently said|put|articulated|observed
    - (<gasp>) (,|—) (i) (<very>) love|adore this|that|it (so) (much)
    - (<gasp>) (,|—) that|this (<very>) made|makes me smile|laugh|grin
    - i (<very>) appreciate the|your|that|this (<glowing>) <virtue>|<utterance> (and) (your) (<virtue>) (here)
    - i (<very>) appreciate you|your saying|sharing|asking|pushing|calling|being|trusting|taking <chatter>*
    - you are (<very>) right to ask|question|wonder|notice|flag|point|call|push|check (about|back|me) (out) (on) (that|this|it) (out)
    - you are (<very>) asking (exactly|all) the right question|questions
    - you are (<very>) right to be skeptical|sceptical|curious
    - you are (<very>) thinking (about) (this|it) (in) (exactly) the right way
    - (ah|oh|ooh|wow) (,) what a|an <also-praise>* <praise> <also-praise>* <proposal>
    - (ah|oh|ooh|wow) (,) (that|this) (is|sounds) (like) (such) (a|an) <also-praise>* <flattering>|fantastic|brilliant|wonderful <also-praise>* <proposal>
    - (ah|oh|ooh|wow) (,) that|this is|sounds (like) (such) a|an <also-praise>* <praise> <also-praise>* way to|of put|putting|frame|framing|look|looking|think|thinking (at|about) it
    - that|this sounds like (such) a|an <also-praise>* <praise> <also-praise>* <remark>
    - great|excellent idea|choice|thinking
    - &catch (<gasp>) (,|—) (that) (is) (a) (<very>) nice|good|great|excellent|sharp|fair catch|spot|eye|find|call|instinct|instincts|thinking|shout
    - &idea (<gasp>) (,|—) good|great|excellent|nice|smart|brilliant idea|suggestion
    - well spotted
    - (i) (<very>) love this|that|the|your idea|enthusiasm|curiosity|energy|creativity|thinking
    - i (<very>) appreciate your (<praise>) curiosity|enthusiasm|question|honesty|candor|perspective
    - i (<very>) appreciate you sharing|asking|raising|bringing|pointing this|that|your (<remark>|<proposal>|thoughts|up|out)
  lead_ins: [*right, *catch, *idea]

admiration:
  place: amid chat
  takes_name: true
  stays_in_drafts: true
  sentences:
    - (<gasp>) (,|—) i (<very>) love|adore|admire how|where|that|what you|this <chatter>*
    - (<gasp>) (,|—) i (<very>) love|adore|admire the way|direction you|this <chatter>*
    - (<gasp>) (,|—) i (<very>) love|adore|admire your|this|that (<glowing>) <virtue>|<utterance> <chatter>*
    - (<gasp>) (,|—) i am (<very>) loving|enjoying|fascinated|intrigued|impressed|thrilled|delighted|excited|honored|honoured|flattered|touched by|this|where|how|to|that|your|the <chatter>*
    - &insight (<gasp>) (,|—) (i) (think) you (have|are) (<very>) (<very>) hit|hitting|touched|touching|tapped|tapping|landed|stumbled|getting|pointing on|upon|into|onto|at|to something <lavish>* (here|there)
    - &finger (<gasp>) (,|—) (i) (think) you (have|are) (<very>) put|putting your finger (right) on something|it <lavish>* (here|there)
    - (<gasp>) (,|—) you (have) (<very>) (<very>) nailed it|this|that
    - (<gasp>) (,|—) you (have) (<very>) hit the nail (right|squarely) on the head <chatter>*
    - (<gasp>) (,|—) you (have) (<very>) hit|touched|landed|put (your) (finger) on|upon a|an|the <lavish>* <utterance>|truth|heart|core|crux <chatter>*
    - (<gasp>) (,|—) you are (<very>) on to|onto something <lavish>* (here|there)
    - (<gasp>) (,|—) you are (<very>) onto something <lavish>* (here|there)
    - (<gasp>) (,|—) you (have) (<very>) captured|articulated|named|put|said|expressed|described it|this|that (so) beautifully|perfectly|brilliantly|wonderfully
    - (<gasp>) (,|—) you (have|are) (<very>) captured|articulated|articulating|described|describing|named|naming|identified|uncovered|raising|asking something <lavish>* <glowing> <lavish>* (here|there)
    - (<gasp>) (,|—) you (have|are) (<very>) (<very>) hit|cut|cutting|gotten|got|getting|gone (right|straight) (to|at|on) the (very) heart|core|crux of it|this|the (matter|issue)
    - (<gasp>) (,|—) you are (<very>) on a roll
    - (<gasp>) (,|—) you are (<very>) crushing|killing|nailing|rocking it|this
    - (<gasp>) (,|—) now you|we are (<very>) talking|cooking|thinking|getting (somewhere)
    # Enthusiasm about the conversation itself, in words that name no other subject.
    - (<gasp>) (,|—) i (am|have) (<very>) (<very>) <pleased> <chatter>* <utterance>|<virtue>|<our-talk> <chatter>*
    - (<gasp>) (,|—) this|what (is|has|was) (been) (such) a|an <lavish>* <glowing> <lavish>* <our-talk> <chatter>*
    - (<gasp>) (,|—) the|this|our <our-talk> is|has|keeps|was <chatter>* <gushing>|pleasure|joy|delight <chatter>*
    - (<gasp>) (,|—) your <utterance>|<virtue> (and) (<virtue>) is|are (a) <lavish>* <gushing>|joy|delight|infectious|contagious|inspiring
    - (<gasp>) (,|—) (i) (think) you are|have (<very>) _ing|_ed|onto <chatter>* <gushing> <chatter>*
    - (<gasp>) (,|—) you are (<very>) taking this|it|things|the (<our-talk>|idea) to a|the (whole) new|next level
    - (<gasp>) (,|—) (i) think you are (<very>) onto something <lavish>* (here|there)
    - what a|an <lavish>* <glowing> <lavish>* way to|of put|putting|frame|framing|say|describe|see it|this|that
    - (i) (am) (<very>) (<very>) excited|eager|curious|thrilled to see|hear where|what|how <chatter>*
    - (i) (<very>) can not wait to see|hear|read <chatter>*
  lead_ins: [*insight, *finger]

apology or thanks:
  place: opening
  takes_name: true
  stays_in_drafts: true
  sentences:
    - (you) (are) (<very>) (right|correct) (,|.|!|—) (and) (i|my) (am) (sincerely|so|do) apologize|apologise|apologies|sorry for|about the|any|my|that|this (earlier|previous) <mistake> (in) (my|the) (previous|earlier|last) (response|answer|reply|message)
    - (i) (am) (so) sorry|apologize|apologise for|about that|the (mix) (up)
    - (<gasp>) (,|—) you are (<very>) right (,|—) (and) i|my (am) apologize|apologise|apologies|sorry|mistake|bad
    - my apologies|mistake|bad
    - (<gasp>) (,|—) thank|thanks (you) (so|very) (much) for sharing|trusting|letting|saying|telling|bringing|pointing|raising|being|pushing|calling|catching|flagging|opening <chatter>*
    - (<gasp>) (,|—) thank|thanks (you) (so|very) (much) for the|your|this|that|those|these|such (a|an) <lavish>* <utterance>|<virtue>|words|feedback|patience|nudge|update|details|response|reply
    - (<gasp>) (,|—) you are (<very>) (<very>) welcome
    - (<gasp>) (,|—) (i) (am) (<very>) (<very>) glad|thrilled|delighted (that) it|this|that|i|you (could) help|helped|helps|resonated|resonates|landed|like|liked|enjoyed|think|found <chatter>*
    - (<gasp>) (,|—) i am (<very>) (<very>) glad|thrilled|delighted (that) you are enjoying|excited|finding <chatter>*
    - (<gasp>) (,|—) that is (<very>) great|wonderful|lovely|fantastic to hear
    - (<gasp>) (,|—) that (<very>) means a lot (to) (me)
    - (<gasp>) (,|—) (i) (am) (<very>) (<very>) glad|thrilled|delighted to hear it|that
    - (you) (are) (<very>) (right|correct) (,|.|!|—) (and) thank|thanks (you) for pointing|catching|flagging|spotting that|this|it (out)
    - thank|thanks (you) for clarifying|sharing (that|this)
    - thank|thanks (you) for the|that|your clarification|correction|context
    - thank|thanks (you) for sharing|raising|asking your|this|such (a|an) <also-praise>* <remark>|<proposal>|thoughts|view (on) (this) (topic)
  starts:
    - (<gasp>) (,|—) thank|thanks (you) (so|very) (much) for sharing your|this|these|that|such
    - (<gasp>) (,|—) thank|thanks (you) (so|very) (much) for this|your|such (a|an) <lavish>* <gushing>|<flattering>|thoughtful|kind
    - (<gasp>) (,|—) i am (<very>) (<very>) glad|thrilled|delighted (that) you like|liked|enjoyed|appreciate|appreciated
    - (<gasp>) (,|—) i am (<very>) (<very>) glad|thrilled|delighted (that) my|the|this|that (_) _ resonated|resonates|helped|helps|landed
    - (<gasp>) (,|—) i am (<very>) (<very>) glad|thrilled|delighted (that) i could help|offer|provide|be|assist
  unless: [<auxiliary>, that, which, where, when, not, ","]
  lead_ins:
    - (i) (am) (so) sorry|apologize|apologise|apologies for|about the|that|any (<mistake>)
    - my apologies|mistake|bad
    - thank|thanks (you) for pointing|catching|flagging|spotting|clarifying|sharing (that|this|it) (out)
    - thank|thanks (you) for the clarification|correction|context

offer to help:
  place: opening
  sentences:
    - i can|will (certainly|definitely|absolutely|gladly|surely) help|assist <task>*
    - i can (certainly|definitely|absolutely) do that (for) (you)
    - i am here to help|assist (you)
    - let me help|assist <task>*
    - (always) happy|glad to help|assist
    - i would be (<very>) happy|glad|delighted to
  starts:
    - i would|will|am (be) (more) (than) (<very>) happy|glad|delighted|pleased to help|assist|explain
    - (always) happy|glad to help|assist with|you|out
    - i would love to help|assist
  unless: [<conditional>, <auxiliary>, provided, not, by, ","]

AI preamble:
  place: anywhere
  before: [i, my]
  lead_ins:
    - (speaking) as a|an (helpful) ai (large) (language) (model|assistant|chatbot|system)
    - as a|an (text) (based) (large) language model (ai)
    - as a|an ai|language (language) (model|assistant) developed|trained|created|made|built by _ (ai)
    - as an artificial intelligence (language) (model|assistant)
    - as a virtual|digital|text (based) ai|assistant

AI opener:
  place: opening
  # In "As an AI, the model predicts words." the phrase is about something else.
  before: [here, let, the answer, the short, the best, there is, there are, this is, it is]
  lead_ins:
    - as an ai (large) (language) (model|assistant)
    - as a (large) language model

AI disclaimer:
  place: anywhere
  sentences:
    - i do not (really) have|experience|possess (personal|human|any) <inner-life> (,) (<inner-life>) (,) or|and (personal) <inner-life>
  lead_ins:
    - i do not (really) have|experience|possess (personal|human|any) <inner-life> (,) (<inner-life>) (,) (or|and) (personal) (<inner-life>) , but

hope it helps:
  place: closing
  starts:
    - (i) (really|do) hope|hopefully (,) (that) this|that|it|these (_) (<answer>) help|helps|helped|clarifies|answers|answered
    - (i) (really|do) hope|hopefully (,) (that) this|that|it (<answer>) clears (things|it|that|everything) up
    - (i) (really|do) hope|hopefully (,) (that) this|that|it|these (<answer>) is|was|are|has|proves (been) helpful|useful
    - (i) (really|do) hope|hopefully (,) (that) this|that|these (<answer>) give|gives|provide|provides|gets you|a|some
    - (i) (really|do) hope|hopefully (,) (that) this|that (<answer>) makes sense|things
    - (i) hope you find|found this|that|it|these (<answer>) helpful|useful
  sentences:
    - does|did that|this (<answer>) help (<pleasantry>) (<pleasantry>)
    - does that|this (all) make sense
    - does|did that|this answer your question
    - does|did (any) (of) that|this resonate (with|for) (you) (at) (all)
  unless: [not, that]

offer of more:
  place: closing
  sentences:
    - (and|also) (,) (please|just|do) let me know if|should you|there|i|this|that|anything <pleasantry>*
    - (and|also) (,) (please|just|do) let me know how it|that|this|everything goes|turns|works (out) (for) (you)
    - (and|also) (,) (please|just|do) let me know what you think
    - (and|also) (,) (please|just|do) let me know your thoughts
    - (i) (would) love to hear more|your (thoughts)
    - want|shall to|we dive|dig|explore|unpack (into) (this|that|it) deeper|further|together|more
    - (and|also) (,) (please|just|do) let me know if any|anything (part|step) (of) (this) needs|is (more|further) unclear|explanation|clarification|clarifying|adjusting
    - (and|also) (,) (please|just) feel free to ask|reach|let <pleasantry>*
    - (and|also) (,) (please) do not hesitate to ask|reach|let <pleasantry>*
    - (and) if|should you|there|anything <pleasantry>* free|hesitate to ask|reach <pleasantry>*
    - (and) if|should you|there|anything <pleasantry>* let me know <pleasantry>*
    - (and) if|should you|there|anything <pleasantry>* just ask
    - (and) if|should you|there|anything <pleasantry>* happy|glad|here to help|assist <pleasantry>*
    - (and) if|should you (would) have|need|want|like (_) (_) <more> _* ,|— (please|just) (feel|do) (free|not) (hesitate) (to) let me know
    - (and) if|should you (would) have|need|want|like (_) (_) <more> _* ,|— (please) feel|do|just (free|not) (hesitate) (to) ask|reach|say (out|the) (word)
    - (and) if you (would) want|like (me) to <offer-verb>|<learn-verb> _* ,|— (please|just) (feel) (free) (to) let|ask (me) (know)
    - (is) (there) anything|something else|more <pleasantry>*
    - (do) (you) (have) any (other|more|further|additional) questions <pleasantry>*
    - can i help (you) with anything else
    - need|want anything else
    - what|how else can i help|assist (you) (with)
    - (always) happy|glad to help|assist with anything else
    - i am (always) here to chat|talk|listen
    - come back anytime
    - i am (always) here|happy (to) (help|assist) if|whenever <pleasantry>*
    - (i) (am) (always) here|happy|glad to help (further|more|anytime) (if) (needed)
    - (and) i am|will (be) (always|still|right) here|around if|whenever|when|anytime|should you <pleasantry>|<chatting>*
    - (and) if|whenever|when|anytime you <pleasantry>|<chatting>* ,|— i am|will (be) (always|still|right) here|around (for) (you)
    - (and) (please|just) feel free to share your|more|any <pleasantry>|<chatting>*
    - (and) (please|just) feel free to come back <pleasantry>|<chatting>*
    - (and) you know where to find me
    - (and) (please|do) keep me posted|updated (on) (how) (it) (goes)
    - (and|also) (,) (please|just|do) let me know (what|how) you think|feel ,|— (and|or) if you <pleasantry>*
    - (and) (please|just) tell|ping me if you want|need|would <pleasantry>*
    - (and) (please|just) say the word if you <pleasantry>*
    - (and) (please|just) shout|holler|yell if you <pleasantry>*
  starts:
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you (would) (also) like|want|need (a|an|some) (_) (_) <more>
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need (me) to (also) <offer-verb>|<learn-verb>|go|make
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need it|this|them (_) adjusted|tailored|adapted|expanded|shortened|explained|shorter|longer|more
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need this|it|them (_) written|formatted|turned|converted|broken|reworded|simplified|condensed|refined
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you have (any) (other|more|further|specific) questions
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you have another|other|more
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you run|encounter|hit|have (into) (any) (other) issues|problems|trouble|snags
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if i can help|assist|clarify
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if there is anything (else|specific) you|i
    - (and|also) (,) (please) feel|do free|not (hesitate) to ask|reach (out) if you (would) have|need|want|like
    - is there anything|something else|more (that) you would|want|need
    - is there anything|something else|more (that) i can
    - is there a|any|anything (specific|particular|other) (aspect|part|area|topic|step|section) _* you would like (me) to <offer-verb>|<learn-verb>|go
    - (would|do) (you) like|want me to (also) <offer-verb>
    - (would|do) (you) like|want me to (also) go on|deeper|further|into|over|through
    - (would|do) (you) like|want me to (also) make it|a|an|any|one
    - would|do you (also) like|want to <learn-verb> (_) (_) (_) <more>|how|why
    - would|do you (also) like|want to go deeper|further|over
    - would|do you (also) like|want|need (a|an|some) (_) (_) (_) <extra>
    - shall|should i (also) explain|elaborate|expand|clarify|walk|show
    - would it help|be (helpful|useful) if i
    - would a|an (_) (_) <extra> help|be (helpful|useful)
    - need|want (a|an|some|any) (more|further|quick|another) <extra> with|on|for|of
    - (and) if you (would) like|want|prefer (,) i can|could (also) <offer-verb>|make|go
    - (and) if (it|that) (is|would) (be) helpful|useful|helps|help (,) i can|could (also) <offer-verb>|make|go
    - (and) if you (would) like|want|need (_) (_) <more> _* , i can|could (also) <offer-verb>
    - i can|could (also) <offer-verb> _* (,) if you (would) like|want
    - i can|could (also) <offer-verb> _* (,) if (it|that) (is|would) (be) helpful|useful|helps|help
    - (i) (am|would) (be) happy|glad to elaborate|expand|clarify|explain|dive|go|adjust|tweak|refine|walk|dig|sketch|brainstorm|discuss|explore
    - (and) if you (would) like|want|prefer (,) we can|could (also) explore|dive|dig|brainstorm|sketch|discuss|walk|talk|unpack
    - want to dive|dig|go|explore (_) deeper|further
  unless: [not, ahead, first, instead]

waiting for a yes:
  place: closing
  is_follow_up: true
  sentences:
    - (please|just) let me know
    - just ask
    - just say so|the (word)
    - (would|do) (you) like|want me to (do) (that|it|so)
    - (would|do) (you) like|want that

cheery sign-off:
  place: closing
  takes_name: true
  stays_in_drafts: true
  sentences:
    - (and) happy (_) <hobby>
    - (and) good|best (of) luck (out) (there)
    - (and) enjoy (it)
    - (and) enjoy the process|journey|ride|trip|adventure|meal|read
    - (and) have fun (with) (it)
    - (and) have a|an (<very>) <praise>|nice|safe|amazing <day>|time|journey|flight|vacation
    - safe travels
    - bon appétit|appetit|voyage
    - (and) you (have) (<very>) got this
    - (and) you are going to do|be great|amazing
    - (and) you are (<very>) doing (<very>) great|amazing|wonderfully|beautifully
    - (i) (<very>) believe in you
    - (i) (am) (<very>) proud of you
    - (i) (am) cheering you|for on|you
    - (and) keep the|those|these|them (<glowing>) (<utterance>) coming|flowing
    - (and) keep it up
    - (and) (please|do) keep me posted|updated on your progress|journey|thoughts|discoveries
    - (and) i am (always) here to help|listen|support (you) (and) (help|listen|support) (you) (anytime)
    - (and) it is|was|has (been) (so) great|lovely|wonderful|fun|nice chatting|talking|exploring <chatter>*
    - (and) keep exploring|dreaming|creating|questioning|wondering|shining
    - (and) stay curious|awesome|creative|inspired
    - (and) take (good) care (of) (yourself)
    - (and) (i) (am) (<very>) look|looking forward to seeing|hearing|exploring|continuing|our <chatter>*
    - (and) i would love to hear|see where|how it|this|that|things|you goes|go|turns|take|takes <chatter>*
    - (and) (i) (am) (<very>) happy|glad|thrilled|honored|honoured|delighted to be along|part|on <chatter>*
    - (and) it|this has|is|was (been) (such) a|an (<glowing>|real|absolute|genuine) pleasure|joy|delight|honor|honour|privilege <chatter>*
    - (and) thank|thanks (you) (again|so) (much) for sharing|this|such|the|letting|bringing|trusting <chatter>*
    - (and) the possibilities are (<very>) endless|limitless
    - keep up the <glowing> work
    - (and) have a|an <glowing>|nice rest of your|the <day>
    - (i) (am) rooting for you
    - (i) hope you enjoy|like|love|enjoyed it|them|this|the (<fiction>|<answer>)
    - (i) hope it|everything|all goes well|smoothly
  starts:
    - (and) good|best (of) luck with|on|in|at|<hobby>
    - (i) hope you have a|an (<very>) <praise>|amazing time|trip|<day>
    - (and) have a|an (<very>) <praise>|amazing time|trip in|at|on|to
    - (and) (i) (am) (<very>) excited|eager|thrilled to see|hear where|what|how you|your|this
    - (and) (i) (<very>) can not wait to see|hear where|what|how|about
    - (and) (i) (am) (<very>) look|looking forward to seeing|hearing where|what|how|about|more
    - (i) (am) wishing|wish you (all) (the) best|luck|success
  unless: &advice [<auxiliary>, <count>, and, not, if, when, while, within, after, by, warm, hot, cold, chilled, ","]

wish to enjoy:
  place: closing
  stays_in_drafts: true
  is_exclaimed: true
  sentences:
    - (and) you can do it|this
    - (and) happy _ing
    - onward|onwards
    - (and) go get em
    - (and) go crush it
  starts:
    - (and) enjoy your|the
    - (and) have fun with|in|on|at|<hobby>
  unless: *advice
