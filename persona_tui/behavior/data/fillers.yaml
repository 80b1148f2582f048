# What cleaning removes, by rule name. The notation is described in words.yaml.
#   place      opening: before any content. closing: after everything. anywhere: at any sentence.
#   sentences  are removed when they are a whole sentence
#   lead_ins   are removed when a comma, colon or dash sets them apart from a clause
#   before     the only words that a lead-in may come before
#   is_aside   it is not an answer, so a "But" after it refers to the filler before it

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
    - great|awesome|wonderful|fantastic

praise for asking:
  place: opening
  is_aside: true
  sentences: &praise
    - (ah|oh|wow) (,) (what) (a|an) (<very>) <praise> (and) (<praise>) question|questions
    - (ah|oh|wow) (,) that|this is (such) a|an (<very>) <praise> (and) (<praise>) question
    - those|these are (<very>) <praise> questions
    - you (have) ask|asked|raise|raised a|an (<very>) <praise> question
    - (i) (am) (<very>) glad (that) you asked (that|this)
    - thank|thanks (you) for asking (that|this)
    - thank|thanks (you) for your|the|this (<praise>) question
    - thank|thanks (you) for reaching out
  lead_ins: *praise

offer to help:
  place: opening
  sentences:
    - i would|will|am (be) (more) (than) (<very>) happy|glad|delighted|pleased to help|assist|explain <task>*
    - (always) happy|glad to help|assist <task>*
    - i would love to help|assist <task>*
    - i can|will (certainly|definitely|absolutely|gladly|surely) help|assist <task>*
    - i can (certainly|definitely|absolutely) do that (for) (you)
    - i am here to help|assist (you)
    - let me help|assist <task>*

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
  sentences:
    - (i) (really|do) hope (that) this|that|it|these (<answer>) help|helps|helped <pleasantry>*
    - (i) (really|do) hope (that) this|that|it|these (<answer>) is|was|are|has (been) helpful|useful <pleasantry>*
    - (i) hope (that) this|that|it (<answer>) answers|answered|clarifies|clears <pleasantry>*
    - (i) hope you find|found this|that|it|these (<answer>) helpful|useful <pleasantry>*
    - hopefully (,) this|that helps

offer of more:
  place: closing
  sentences:
    - (and|also) (,) (please|just|do) let me know if|should you|there|i|this|that|anything <pleasantry>*
    - (and|also) (,) (please|just) feel free to ask|reach|let <pleasantry>*
    - (and|also) (,) (please) do not hesitate to ask|reach|let <pleasantry>*
    - (and) if|should you|there <pleasantry>* free|hesitate to ask|reach <pleasantry>*
    - (and) if|should you|there <pleasantry>* let me know <pleasantry>*
    - (and) if|should you|there <pleasantry>* just ask
    - (and) if|should you|there <pleasantry>* happy|glad|here to help|assist <pleasantry>*
    - is there anything|something else|more <pleasantry>*
    - do you have any (other|more|further|additional) questions <pleasantry>*
    - can i help (you) with anything else
    - i am (always) here to help|assist if <pleasantry>*
    - i am (always) here|happy (to) (help) if you <pleasantry>*

cheery sign-off:
  place: closing
  sentences:
    - happy coding|learning|hacking|programming|debugging|scripting
