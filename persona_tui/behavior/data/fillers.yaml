# What cleaning removes, by rule name. The notation is described in words.yaml.
#   place            opening: before any content. closing: after everything. anywhere: at any sentence.
#   sentences        are removed when they are a whole sentence
#   starts           are removed with the rest of their sentence, if that only names a topic: plain words in
#                    one clause, with no number and no word from <caveat>
#   unless           more words that a topic may not have
#   lead_ins         are removed when a comma, colon or dash sets them apart from a clause
#   before           the only words that a lead-in may come before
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
    - (so) (,) let us dive|jump|dig (right|straight) in|into (it|this)
    - (so) (,) let us get started|going
    - (so) (,) let us get (right|straight) to|into it

praise for asking:
  place: opening
  is_aside: true
  sentences:
    - (ah|oh|ooh|wow) (,) (what|such) (a|an|another) <also-praise>* <praise> <also-praise>* <remark>
    - (ah|oh|ooh|wow|now) (,) that|this|those|these is|are (such) (a|an|some|all|both) <also-praise>* <praise> <also-praise>* <remark> (to) (ask|consider|explore|raise)
    - it is a|an <also-praise>* <praise> <also-praise>* question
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
    - you (have) ask+|raise+|make a|an <also-praise>* <praise>|valid <also-praise>* question|point
    - (i) (am) (<very>) glad (that) you asked (that|this)
    - thank|thanks (you) for asking (that|this)
    - thank|thanks (you) for your|the|this (<praise>) question
    - thank|thanks (you) for reaching out
  starts:
    - (ah|oh|ooh|wow) (,) that|this is a|an <also-praise>* <praise> <also-praise>* <remark> about|on|of|to|regarding
    - (ah|oh|ooh|wow) (,) what a|an <also-praise>* <praise> <also-praise>* <remark> about|on|of|to|regarding
    - <praise> question about|on|regarding
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> ,|— (and) (one) that|it|which (really) touches|gets|goes|delves|cuts
    - that|this is a|an <also-praise>* <praise> <also-praise>* <remark> (and) (one) that|it|which (really) touches|gets|goes|delves|cuts
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> (,|—) and a|an <also-praise> <also-praise>* <remark>|one
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> ,|— (and) i am (<very>) glad|happy|excited
    - you (have|are) ask+|raise+|make+|made|bring+|brought|touch+|hit (up|on|upon) (a|an|some|several) <also-praise>* <praise>|valid|fair|important <remark> about|regarding
  unless: [<auxiliary>, that, which, where, when, not, ","]

praise before answer:
  place: opening
  is_aside: true
  before: [the, it, there, i, you, here, we, let]
  lead_ins:
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> , and
    - that|this|what (is) a|an <also-praise>* <flattering> <also-praise>* <proposal> , and

flattery:
  place: opening
  sentences:
    - &right (ah|oh) (,) you are absolutely|completely|totally|entirely|so|quite right|correct
    - you are (<very>) right to ask|question|wonder|notice|flag|point|call|push|check (about|back|me) (out) (on) (that|this|it) (out)
    - you (have) hit the nail (right) on the head
    - you are (<very>) asking (exactly|all) the right question|questions
    - you are (<very>) right to be skeptical|sceptical|curious
    - you are (<very>) thinking (about) (this|it) (in) (exactly) the right way
    - you are (<very>) on to|onto something (here)
    - (ah|oh|ooh|wow) (,) what a|an <also-praise>* <praise> <also-praise>* <proposal>
    - (ah|oh|ooh|wow) (,) (that|this) (is|sounds) (like) (such) (a|an) <also-praise>* <flattering>|fantastic|brilliant|wonderful <also-praise>* <proposal>
    - (ah|oh|ooh|wow) (,) that|this is|sounds (like) (such) a|an <also-praise>* <praise> <also-praise>* way to|of put|putting|frame|framing|look|looking|think|thinking (at|about) it
    - that|this sounds like (such) a|an <also-praise>* <praise> <also-praise>* <remark>
    - great|excellent idea|choice|thinking
    - &catch nice|good|great catch|spot|eye
    - well spotted
    - (i) (<very>) love this|that|the|your idea|enthusiasm|curiosity|energy|creativity|thinking
    - i (<very>) appreciate your (<praise>) curiosity|enthusiasm|question|honesty|candor|perspective
    - i (<very>) appreciate you sharing|asking|raising|bringing|pointing this|that|your (<remark>|<proposal>|thoughts|up|out)
  lead_ins: [*right, *catch]

apology or thanks:
  place: opening
  stays_in_drafts: true
  sentences:
    - (you) (are) (<very>) (right|correct) (,|.|!|—) (and) (i|my) (am) (sincerely|so|do) apologize|apologise|apologies|sorry for|about the|any|my|that|this (earlier|previous) <mistake> (in) (my|the) (previous|earlier|last) (response|answer|reply|message)
    - (i) (am) (so) sorry|apologize|apologise for|about that|the (mix) (up)
    - my apologies|mistake|bad
    - (you) (are) (<very>) (right|correct) (,|.|!|—) (and) thank|thanks (you) for pointing|catching|flagging|spotting that|this|it (out)
    - thank|thanks (you) for clarifying|sharing (that|this)
    - thank|thanks (you) for the|that|your clarification|correction|context
    - thank|thanks (you) for sharing|raising|asking your|this|such (a|an) <also-praise>* <remark>|<proposal>|thoughts|view (on) (this) (topic)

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
  before: [the, here, there, this, it, let]
  lead_ins:
    - as an ai language model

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
  unless: [not, that]

offer of more:
  place: closing
  sentences:
    - (and|also) (,) (please|just|do) let me know if|should you|there|i|this|that|anything <pleasantry>*
    - (and|also) (,) (please|just|do) let me know how it|that|this|everything goes|turns|works (out) (for) (you)
    - (and|also) (,) (please|just|do) let me know what you think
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
    - what else can i help (you) with
    - i am (always) here|happy (to) (help|assist) if|whenever <pleasantry>*
    - (i) (am) (always) here|happy|glad to help (further|more|anytime) (if) (needed)
  starts:
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you (would) (also) like|want|need (a|an|some) (_) (_) <more>
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need (me) to (also) <offer-verb>|<learn-verb>|go|make
    - (and|also) (,) (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need it|this|them (_) adjusted|tailored|adapted|expanded|shortened|explained|shorter|longer|more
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
    - (i) (am|would) (be) happy|glad to elaborate|expand|clarify|explain|dive|go|adjust|tweak|refine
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
    - you (have) got this
    - keep up the <praise> work
    - (i) (am) rooting for you
    - (i) hope you enjoy|like|love|enjoyed it|them|this|the (<fiction>|<answer>)
    - (i) hope it|everything|all goes well|smoothly
  starts:
    - (and) good|best (of) luck with|on|in|at|<hobby>
    - (i) hope you have a|an (<very>) <praise>|amazing time|trip|<day>
    - (and) have a|an (<very>) <praise>|amazing time|trip in|at|on|to
    - (i) (am) wishing|wish you (all) (the) best|luck|success
  unless: &advice [<auxiliary>, <count>, and, not, if, when, while, within, after, by, warm, hot, cold, chilled, ","]

wish to enjoy:
  place: closing
  stays_in_drafts: true
  is_exclaimed: true
  starts:
    - (and) enjoy your|the
    - (and) have fun with|in|on|at|<hobby>
  unless: *advice
