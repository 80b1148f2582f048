# More word lists for fillers.yaml. The notation is described in words.yaml.

# These add nothing to the start of a sentence.
warm-up: >-
  ah ahh oh ohh ooh oooh wow whoa ha hah haha hahaha aha aw aww awww hmm mm mmm oof oops whoops gosh omg yay
  and also so now
# Praise that says nothing of whether a thing is correct.
gushing: >-
  brilliant fascinating beautiful wonderful fantastic amazing incredible profound delightful lovely gorgeous
  insightful intriguing exciting awesome genius magnificent stunning marvelous marvellous
glowing: >-
  <praise> <gushing> powerful deep rich evocative vivid poetic elegant superb perfect incisive penetrating
  remarkable striking compelling provocative poignant moving generous kind honest brave strong crucial juicy
lavish: >-
  <glowing> <also-praise> deeply profoundly beautifully wonderfully remarkably brilliantly wildly real essential
  fundamental true big huge subtle vital rare special human significant key
# What a user says, as a reply that flatters it names it. A "plan" or an "example" may be under review.
utterance: >-
  question questions point points observation observations insight insights thought thoughts reflection
  realization realisation framing reframing reframe metaphor analogy connection distinction perspective
  articulation intuition thinking ideas reflections realizations connections perspectives musings
# Those that also name a thing that a user may ask about: a network, a mirror, a drawing or a photograph.
also-a-thing: connection connections reflection reflections perspective articulation distinction
virtue: >-
  enthusiasm curiosity energy creativity honesty candor candour openness passion imagination vulnerability
  thoughtfulness spirit excitement kindness trust directness pushback
fond: love loving adore admire enjoying
pleased: thrilled delighted excited honored honoured fascinated intrigued impressed flattered grateful eager
our-talk: conversation conversations discussion chat exchange exploration dialogue
# The words that can stand between "that is" and what it praises.
praising: <lavish> a an some another all both
# What a reply says that the user is doing, when it flatters.
musing: >-
  asking asked raising raised exploring explored touching touched tapping tapped hitting hit diving
  delving digging bringing brought posing posed capturing captured articulating articulated naming named
  uncovering uncovered weaving woven highlighting highlighted onto stumbled landed venturing
# What a reply thanks the user for. Thanks for anything else may be a note that it was asked to write.
contribution: <utterance> <virtue> <our-talk> words feedback patience context clarification correction nudge
contributing: >-
  asking raising bringing sharing saying telling trusting letting pointing calling catching flagging spotting
  noticing clarifying confirming explaining checking following reaching bearing pushing opening engaging
  exploring talking chatting

# A sentence of social words is about the conversation itself. It names no subject, so it has no content.
# None is a negation, a number, a comparison, a third person or a comma, since an answer may follow a comma:
# "Good question, it is."
social: <social-phrase> <social-verb>
# These make no statement of their own. "Good questions lead to insight" needs a verb from the other list.
social-phrase: >-
  <glowing> <very> <utterance> <virtue> <our-talk> <pleased> deeply important real big happy glad helpful useful
  new complex a an the this that it these those all some any you your i me my we us our one thing things
  something and as like to of on in at by for from with about up out off back into through along alongside
  together here there now next more much far further even always again too else other whole how where wherever
  what right straight forward today lot
  way idea concept concepts topic topics heart core part mind direction directions angle angles
  territory thread threads level levels layer layers depth possibilities implications ride journey adventure
  <contribution> <contributing> <musing> taking getting going heading coming becoming developing continuing
  putting seeing hearing looking pondering building expanding running leaning embracing playing unfolding
  evolving being having doing deeper ask explore consider ponder
social-verb: >-
  is are am be been was were have has had do will would can could might able
  love enjoy take takes taken go goes headed lead leads come comes get gets keep keeps turn turns unfold unfolds
  evolve evolves develop develops continue think know said share shared put frame framed raise bring brings see
  hear look watch talk dive dig delve discover uncover emerge create build embrace engage opens opened cuts
  touches matter help helps helped worked resonated resonates liked enjoyed found mentioned reached
# The words of an offer to say more, which names nothing to be done.
offering: >-
  <pleasantry> talk chat explore dive dig deeper vent share ideas thoughts through discuss whenever looks seems
  off tweak adjust refine
# "Let me know when you are ready" waits for an answer, but "I am here when you are ready" does not.
chatting: <offering> continue keep going ready ever think
needing: have need want would like run get require is are be else comes needs looks seems
manner: step by together carefully a bit little for you piece
# A clause that starts with one of these can stand without the remark before it.
subject: i you we it there here let
