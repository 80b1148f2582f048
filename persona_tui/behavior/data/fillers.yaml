# What cleaning removes, by rule name. The notation is described in words.yaml; its lists and those of
# filler_words.yaml both apply.
#
# Most sentences are a cue, such as "thanks for" or "I am thrilled", and then any <social> words. To cover a new
# wording, first try adding its words to that list. A sentence may also be several fillers joined by commas,
# dashes or "and". <warm-up> words may come before a social filler or a closing one.
#   place            opening: before any content. closing: after everything. anywhere: at any sentence.
#                    amid chat: at either end, or among other sentences in a paragraph that gives no
#                    examples, in a reply that drafts nothing
#   sentences        are removed when they are a whole sentence
#   starts           are removed with the rest of their sentence, if that only names a topic: plain words in
#                    one clause, with no number and no word from <caveat>
#   unless           more words that a topic may not have
#   lead_ins         are removed when a comma, colon or dash sets them apart from a clause
#   before           the only words, or pairs of words, that a lead-in may come before
#   is_social        the reader's name may follow it ("Great question, Sam!"), and one of its sentences is also a
#                    lead-in before a dash and a <subject>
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
    - (ah|oh) (,) got it
    - understood
    - no worries (at) (all)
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
    - no worries (at) (all)

praise for asking:
  place: opening
  is_social: true
  is_aside: true
  sentences:
    - (what|such) <praising>* <glowing> <praising>* question|questions <social-phrase>*
    - (what|such) <praising>* <praise> <praising>* <remark>
    - (what|such) <praising>* <glowing> <praising>* point|points|observation|insight|framing
    - what|such a|an <lavish>* <glowing> <lavish>* <utterance> <social-phrase>*
    - that|this|those|these is|are <praising>* <glowing> <praising>* <utterance> <social>*
    - that|this|those|these is|are <praising>* <praise> <praising>* <remark> (to) (ask|consider|explore|raise)
    - it is a|an <also-praise>* <praise> <also-praise>* question
    - (that|this) (is) (a|an) <praise> follow up
    - (that|this|what) (is) (such) a|an|the (_ly|<very>) <glowing> (,|and) (and) (_ly|<very>) _ question <social-phrase>*
    - (that|this|what) (is) (such) a|an|the (_ly|<very>) _ ,|and (_ly|<very>) <glowing> question <social-phrase>*
    - (that|this) (is) (<very>|precisely) the (<very>) perfect|right|age|million|big (old|dollar) question (to) (ask|be) (asking)
    - that|this is the (<very>) perfect <utterance>|way <social>*
    - (that|this|what) (is) <praising>* <glowing> <lavish>* <utterance> ,|— (and) it|one|that (that) (<very>) gets|goes|cuts|touches <social>*
    - that|this|what|such (is) (<very>) a|an <lavish>* <gushing>|<flattering> <lavish>* idea|concept|image|vision|way|thing|take|one|direction|angle|thread|topic <social>*
    - (that|this) (is) (a) (<very>) fair|valid|important|smart|deep question|point
    - you (have|are) <musing>|ask|raise|make|making|made|bring|pose|touch|highlight (up|on|upon) (several) <praising>* <glowing>|valid|fair|important <praising>* <utterance>|<remark> <social>*
    - (i) (<very>) love this|that|these|the|your <utterance>|<remark>
    - (i) (am) <very>* glad (that) you asked|brought|raised|said|shared|reached|mentioned <social>*
    - thank|thanks (you) (so|very) (much) for asking|reaching <social>*
    - thank|thanks (you) (so|very) (much) for your|the|this|such <praising>* question
  lead_ins:
    - (that|this|what) (is) (such) (a|an) <also-praise>* <praise> <also-praise>* question|questions|point|observation
    - (that|this|what) (is) (such) (a|an) <lavish>* <glowing>|fair <lavish>* question|questions|point|points
    - you (have) ask+|raise+|make a|an <also-praise>* <praise>|valid <also-praise>* question|point
    - (i) (am) (<very>) glad (that) you asked (that|this)
    - thank|thanks (you) for asking (that|this)
    - thank|thanks (you) for your|the|this (<praise>) question
    - thank|thanks (you) for reaching out
  starts:
    - that|this is a|an <also-praise>* <praise> <also-praise>* <remark> about|on|of|to|regarding
    - what a|an <also-praise>* <praise> <also-praise>* <remark> about|on|of|to|regarding
    - <praise> question about|on|regarding
    - that is (<very>) a|an <lavish>* <gushing>|<flattering> <lavish>* <utterance>|way|idea|image about|on|of|to|into|between
    - you (have|are) (<very>) hit|touched|touching|tapped|tapping|put (your) (finger) on|upon|into something <lavish>* <glowing> <lavish>* about|with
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
  is_social: true
  is_aside: true
  is_exclaimed: true
  starts:
    - what a|an (<very>|_ly) <gushing>|<flattering>
  unless: [<auxiliary>, that, which, where, when, not, ","]

praise before answer:
  place: opening
  is_social: true
  is_aside: true
  before: [the, it, there, i, you, here, we, let, yes, no]
  lead_ins:
    - (that|this|what) (is) (a|an) <also-praise>* <praise> <also-praise>* <remark> , and
    - that|this|what (is) a|an <also-praise>* <flattering> <also-praise>* <proposal> , and
    - (that|this|what) (is) (such) (a|an) <lavish>* <glowing> <lavish>* <utterance> ,|— and
    - that|this|what (is) (such) a|an <lavish>* <glowing> <lavish>* <utterance>
    - (i) (<very>) love this|that|it (<utterance>|idea)
    - you are absolutely|completely|totally|entirely|so|quite|exactly right|correct ,|— and
    - good|great|nice catch|call ,|— and

flattery:
  place: opening
  is_social: true
  sentences:
    - &right you are absolutely|completely|totally|entirely|so|quite|exactly|100 (%) right|correct
    - you are absolutely|completely|totally|entirely|so|quite|exactly right|correct about|on that|this
    - you are (<very>) right to ask|question|wonder|notice|flag|point|call|push|press|challenge|raise|bring <social>*
    - you are (<very>) right to check (that|this|it)
    - you are (<very>) right to be skeptical|sceptical|curious
    - you are (<very>) asking (exactly|all) the right question|questions
    - you are (<very>) thinking (about) (this|it) (in) (exactly) the right way
    - that|this is (getting) <very>* (more) (and) (more) <gushing>|interesting (,) (and) (<very>) (<gushing>)
    - this is where it|things get|gets <very>* <gushing>|interesting|fun|good
    - (how) (<very>) brilliant|fascinating|delightful|exciting|intriguing
    - (that) (is) (<very>) beautifully|brilliantly|perfectly|wonderfully|nicely|well|eloquently said|put|articulated|observed|expressed|captured
    - i could not have said|put it|that (any) better (myself)
    - (i) (<very>) love|adore this|that|it (so) (much)
    - (i) (<very>) love this|that|the|your idea|direction|<virtue>|thinking <social-phrase>*
    - that|this (<very>) made|makes me smile|laugh|grin
    - &appreciation i|we <very>* appreciate the|your|that|this <lavish>* <contribution> <social>*
    - i|we <very>* appreciate you|your (taking) (the) (time) (to) <contributing>|share|explain|clarify <social>*
    - i <very>* appreciate you|your being <very>* honest|open|patient|candid <social>*
    - what a|an <also-praise>* <praise> <also-praise>* <proposal>
    - (that|this) (is|sounds) (like) (such) (a|an) <also-praise>* <flattering>|fantastic|brilliant|wonderful <also-praise>* <proposal>
    - that|this is|sounds (like) <praising>* <glowing> <lavish>* way to|of put|putting|frame|framing|look|looking|think|thinking|see|describe <social>*
    - that|this sounds like (such) a|an <also-praise>* <praise> <also-praise>* <remark>
    - great|excellent choice
    - &catch (that) (is) (a) (<very>) nice|good|great|excellent|sharp|fair|smart catch|spot|eye|find|call|instinct|instincts|thinking|shout
    - &idea good|great|excellent|nice|smart|brilliant idea|suggestion
    - well spotted
    - &nail you (have) <very>* hit the nail (right|squarely) on the head <social>*
    - that is the spirit
  lead_ins: [*right, *catch, *idea]

admiration:
  place: amid chat
  is_social: true
  stays_in_drafts: true
  sentences:
    - i (am) <very>* <fond> how|where|that|what you|this|we|your|our <social>*
    - i (am) <very>* <fond> the way|direction you|this <social>*
    - i (am|have) <very>* <fond>|loved|enjoyed|<pleased> <social>* <utterance>|<virtue>|<our-talk> <social>*
    - i am <very>* loving|enjoying|<pleased>|touched by|this|where|how|that|your|the <social>*
    - (i) (am) <very>* <pleased> to see|hear|continue|keep|explore|be|dive <social>*
    - (i) (am) <very>* curious to see|hear where|what|how <social>*
    - (i) (am) <very>* happy|glad|<pleased> to continue|keep exploring|this|our <social>* (,) (and) (to) (see) (where) (it|they|this) (take+|lead+|go+) (us|you)
    - (i) (<very>) can not wait to see|hear|read|explore <social>*
    - (let) (us) keep exploring|following this|these|that|those idea|ideas|thread|threads|thought <social>* (,) (and) (see) (where) (it|they|this) (take+|lead+|go+) (us|you)
    # Praise of the reader's thinking, in words that name no subject.
    - (i) (think) you are|have <very>* <musing> <social>* <glowing> <lavish>* <utterance>|territory|concepts|topics|themes <social>*
    - (i) (think) you are|have <very>* _ing|_ed <social>* <gushing> <social>*
    - &insight (i) (think) you (have|are) <very>* hit|hitting|touched|touching|tapped|tapping|landed|stumbled|getting|pointing on|upon|into|onto|at|to something <lavish>* (here|there)
    - &finger (i) (think) you (have|are) <very>* put|putting your finger (right) on something|it <lavish>* (here|there)
    - (i) (think) you are <very>* onto|on (to) something <lavish>* (here|there)
    - you (have|are) <very>* <musing>|described|describing|identified something <lavish>* <glowing>|here <lavish>* (here|there)
    - you (have) <very>* hit|touched|landed|put (your) (finger) on|upon a|an|the <lavish>* <utterance>|truth|heart|core|crux <social>*
    - you (have|are) <very>* hit|cut|cutting|gotten|got|getting|gone (right|straight) (to|at|on) the (very) heart|core|crux of it|this|the (matter|issue)
    - you (have) <very>* captured|articulated|named|put|said|expressed|described it|this|that (so) beautifully|perfectly|brilliantly|wonderfully
    - your <utterance>|<virtue> (and) (<virtue>) (here) is|are (a) <lavish>* <gushing>|joy|delight|infectious|contagious|inspiring <social-phrase>*
    - what a|an <lavish>* <glowing> <lavish>* way to|of put|putting|frame|framing|say|describe|see it|this|that
    # Praise of the conversation.
    - this|what (is|has|was) (been) (one) (of) (my|the) <praising>* <glowing>|favorite|favourite <lavish>* <our-talk> <social>*
    - the|this|our <our-talk> is|has|keeps|was <social>* <gushing>|pleasure|joy|delight <social>*
    # Idioms.
    - you (have) <very>* nailed it|this|that
    - *nail
    - you are <very>* on a roll
    - you are <very>* crushing|killing|nailing|rocking it|this
    - you are <very>* taking this|it|things|the (<our-talk>|idea) to a|the (whole) new|next level
    - now you|we are <very>* talking|cooking|thinking|getting (somewhere)
  lead_ins: [*insight, *finger]

apology or thanks:
  place: opening
  is_social: true
  stays_in_drafts: true
  sentences:
    - (you) (are) (<very>) (right|correct) (,|.|!|—) (and) (i|my) (am) (sincerely|so|do) apologize|apologise|apologies|sorry for|about the|any|my|that|this (earlier|previous) <mistake>|mix|hassle (up) (in) (my|the) (previous|earlier|last) (response|answer|reply|message)
    - sorry for|about that
    - (i) apologize|apologise for|about that
    - you are (<very>) right (,|—) (and) i|my (am) apologize|apologise|apologies|sorry|mistake|bad
    - my apologies|mistake|bad
    - (you) (are) (<very>) (right|correct) (,|.|!|—) (and) thank|thanks (you) for pointing|catching|flagging|spotting that|this|it (out)
    - &thanks-for-act thank|thanks (you) (again) (so|very) (much) for (taking) (the) (time) (to) <contributing>|share|explain|clarify <social>*
    - &thanks-for-thing thank|thanks (you) (again) (so|very) (much) for (all) the|your|this|that|these|those|such <praising>* <contribution> <social>*
    - thank|thanks (you) (so|very) (much) for being <very>* honest|open|patient|candid <social>*
    - thank|thanks (you) (so|very) (much) for the|your|this|that|such <praising>* update|details|response|reply|view|<remark>|<proposal> <social-phrase>*
    - thank|thanks (you) for sharing|raising|asking your|this|such <praising>* <remark>|<proposal>|view <social-phrase>*
    - you are <very>* welcome
    - (i) (am) <very>* glad|thrilled|delighted (that) it|this|that|i|you (could) help|helped|helps|worked|resonated|resonates|landed|like|liked|enjoyed|think|found <social>*
    - (i) (am) <very>* glad|thrilled|delighted (that) you are enjoying|excited|finding <social>*
    - (i|that|it) (am|is) <very>* glad|thrilled|delighted|great|wonderful|lovely|fantastic to hear (it|that|from) (you) (again)
    - that (<very>) means a lot (to) (me)
  starts:
    - thank|thanks (you) (so|very) (much) for sharing your|this|these|that|such
    - thank|thanks (you) (so|very) (much) for this|your|such (a|an) <lavish>* <gushing>|<flattering>|thoughtful|kind
    - i am (<very>) (<very>) glad|thrilled|delighted (that) you like|liked|enjoyed|appreciate|appreciated
    - i am (<very>) (<very>) glad|thrilled|delighted (that) my|the|this|that (_) _ resonated|resonates|helped|helps|landed
    - i am (<very>) (<very>) glad|thrilled|delighted (that) i could help|offer|provide|be|assist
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
    - (please|just|do) let me know if|should|whenever you|there|i|this|that|anything <offering>*
    - (please|just|do) let me know if you (would) want|like to try|test this|it (out) or <offering>*
    - (please|just) tell|ping me if you want|need|would <offering>*
    - (please|just) shout|holler|yell|say (the) (word) if you|anything <offering>*
    - (please|just|do) feel|do free|not (hesitate) to ask|reach|let|come <offering>*
    - (please|just) feel free to share your|more|any <chatting>*
    - (please|just) reach|come out|back anytime|whenever <offering>*
    - (i) (am|will|would) (be) (always|still|right) here|around|happy|glad (to) (help|assist|chat|talk|listen) (more|further) if|whenever|when|anytime|should <chatting>*
    - (i) (am) (always) here|happy|glad to chat|talk|listen (more|further) (about) (this|it)
    - (i) (am) (always) here|happy|glad to help (further|more|anytime)
    - (always) happy|glad to help|assist with anything else
    - if|should|whenever you|there|anything <needing> <offering>* (—) free|hesitate to ask|reach <offering>*
    - if|should|whenever you|there|anything <needing> <offering>* (—) let me know <offering>*
    - if|should|whenever you|there|anything <needing> <offering>* (—) happy|glad|here to help|assist|chat|talk <offering>*
    - if|should|whenever|when|anytime you <chatting>* ,|— i am|will (be) (always|still|right) here|around (for) (you)
    - (if|should|whenever) you|there|anything <needing> <offering>* (—) just ask|shout|holler|say (so|the) (word)
    - if|should you (would) have|need|want|like (_) (_) <more> _* ,|— (please|just) (feel|do) (free|not) (hesitate) (to) let me know
    - if|should you (would) have|need|want|like (_) (_) <more> _* ,|— (please) feel|do|just (free|not) (hesitate) (to) ask|reach|say (out|the) (word)
    - if you (would) want|like (me) to <offer-verb>|<learn-verb> _* ,|— (please|just) (feel) (free) (to) let|ask (me) (know)
    - (please|just|do) let me know how it|that|this|everything goes|turns|works (out) (for) (you)
    - (please|just|do) let me know what you think
    - (please|just|do) let me know your thoughts
    - (please|just|do) let me know (what|how) you think|feel ,|— (and|or) if you <offering>*
    - (please|just|do) let me know if any|anything (part|step) (of) (this) needs|is (more|further) unclear|explanation|clarification|clarifying|adjusting
    - (please|do) keep me posted|updated (on) (how) (it) (goes)
    - (i) (would) love to hear more|your (thoughts)
    - want|shall to|we dive|dig|explore|unpack (into) (this|that|it) deeper|further|together|more
    - (is) (there) anything|something else|more <pleasantry>*
    - (do) (you) (have) any (other|more|further|additional) questions <pleasantry>*
    - can i help (you) with anything else
    - need|want anything else
    - what|how else can i help|assist (you) (with)
  starts:
    - (please|just|do) (feel) (free) (to) let me know if you (would) (also) like|want|need (a|an|some) (_) (_) <more>
    - (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need (me) to (also) <offer-verb>|<learn-verb>|go|make
    - (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need it|this|them (_) adjusted|tailored|adapted|expanded|shortened|explained|shorter|longer|more
    - (please|just|do) (feel) (free) (to) let me know if you (would) like|want|need this|it|them (_) written|formatted|turned|converted|broken|reworded|simplified|condensed|refined
    - (please|just|do) (feel) (free) (to) let me know if you have (any) (other|more|further|specific) questions
    - (please|just|do) (feel) (free) (to) let me know if you have another|other|more
    - (please|just|do) (feel) (free) (to) let me know if you run|encounter|hit|have (into) (any) (other) issues|problems|trouble|snags
    - (please|just|do) (feel) (free) (to) let me know if i can help|assist|clarify
    - (please|just|do) (feel) (free) (to) let me know if there is anything (else|specific) you|i
    - (please) feel|do free|not (hesitate) to ask|reach (out) if you (would) have|need|want|like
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
    - if you (would) like|want|prefer (,) i can|could (also) <offer-verb>|make|go
    - if (it|that) (is|would) (be) helpful|useful|helps|help (,) i can|could (also) <offer-verb>|make|go
    - if you (would) like|want|need (_) (_) <more> _* , i can|could (also) <offer-verb>
    - i can|could (also) <offer-verb> _* (,) if you (would) like|want
    - i can|could (also) <offer-verb> _* (,) if (it|that) (is|would) (be) helpful|useful|helps|help
    - (i) (am|would) (be) happy|glad to elaborate|expand|clarify|explain|dive|go|adjust|tweak|refine|walk|dig|sketch|brainstorm|discuss|explore
    - if you (would) like|want|prefer (,) we can|could (also) explore|dive|dig|brainstorm|sketch|discuss|walk|talk|unpack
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
  is_social: true
  stays_in_drafts: true
  sentences:
    - happy (_) <hobby>
    - good|best (of) luck (out) (there)
    - enjoy (it)
    - enjoy the process|journey|ride|trip|adventure|meal|read
    - have fun (with) (it)
    - have a|an|the (<very>) <glowing>|nice|safe|best (rest) (of) (your|the) <day>|time|journey|flight|vacation
    - safe travels
    - you know where to find me
    - bon appétit|appetit|voyage
    - you (have) (<very>) got this
    - you are going to do|be great|amazing
    - you are (<very>) doing (<very>) great|amazing|wonderfully|beautifully
    - (i) (<very>) believe in you
    - (i) (am) (<very>) proud of you
    - (i) (am) cheering you|for on|you
    - keep the|those|these|them (<glowing>) (<utterance>) coming|flowing
    - keep it up
    - (please|do) keep me posted|updated on your progress|journey|thoughts|discoveries
    - i am (always) here to help|listen|support (you) (and) (help|listen|support) (you) (anytime)
    - it is|was|has (been) <very>* great|lovely|wonderful|fun|nice chatting|talking|exploring <social>*
    - (let) (us) keep exploring|dreaming|creating|questioning|wondering|shining (together)
    - let us keep the|this (<our-talk>|ideas) going|flowing|coming
    - stay curious|awesome|creative|inspired
    - take (good) care (of) (yourself)
    - (i) (am) (<very>) look|looking forward to seeing|hearing|exploring|continuing|our <social>*
    - i would love to hear|see where|how it|this|that|things|you goes|go|turns|take|takes <social>*
    - (i) (am) <very>* happy|glad to be along|part|on <social>*
    - (i) (am) <very>* (,) <very>* happy|excited|thrilled for you
    - it|this has|is|was (been) (such) a|an (<glowing>|real|absolute|genuine) pleasure|joy|delight|honor|honour|privilege <social>*
    - *thanks-for-act
    - *thanks-for-thing
    - *appreciation
    - the possibilities are (<very>) endless|limitless
    - keep up the <glowing> work
    - (i) (am) rooting for you
    - (i) hope you enjoy|like|love|enjoyed it|them|this|the (<fiction>|<answer>)
    - (i) hope it|everything|all goes well|smoothly
  starts:
    - good|best (of) luck with|on|in|at|<hobby>
    - (i) hope you have a|an (<very>) <praise>|amazing time|trip|<day>
    - have a|an (<very>) <praise>|amazing time|trip in|at|on|to
    - (i) (am) (<very>) excited|eager|thrilled to see|hear where|what|how you|your|this
    - (i) (<very>) can not wait to see|hear where|what|how|about
    - (i) (am) (<very>) look|looking forward to seeing|hearing where|what|how|about|more
    - (i) (am) wishing|wish you (all) (the) best|luck|success
  unless: &advice [<auxiliary>, <count>, and, not, if, when, while, within, after, by, warm, hot, cold, chilled, ","]

wish to enjoy:
  place: closing
  stays_in_drafts: true
  is_exclaimed: true
  sentences:
    - you can do it|this
    - you are going to love it|this|them
    - this|it is going to be <very>* <gushing>|great|fun
    - keep asking (<glowing>) questions
    - happy _ing
    - onward|onwards
    - go get em
    - go crush it
  starts:
    - enjoy your|the
    - have fun with|in|on|at|<hobby>
  unless: *advice
