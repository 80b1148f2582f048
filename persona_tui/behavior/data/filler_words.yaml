# More word lists for fillers.yaml. The notation is described in words.yaml.

gasp: ah ahh oh ooh oooh wow whoa ha haha aha aw aww hmm mmm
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
  articulation intuition thinking ideas
virtue: >-
  enthusiasm curiosity energy creativity honesty candor candour openness passion imagination vulnerability
  thoughtfulness spirit excitement kindness trust directness pushback
pleased: love loving loved adore enjoy enjoying enjoyed thrilled delighted excited glad honored honoured
our-talk: conversation discussion chat exchange exploration
# Words about the conversation itself. They name no subject, so a sentence of them has no content. A comma is
# not among them, since an answer may follow one: "Good question, it is."
chatter: >-
  <glowing> <very> <utterance> <virtue> <our-talk> <pleased> deeply important real big happy helpful useful new
  a an the this that it these those all some you your i me my we us our one thing things something
  is are am be been was were have has had having do doing will would could able
  and as like to of on in at by for from with about up out off back into through along together
  here there now next more much far further even always too else whole how where what right straight forward
  way idea concept topic matter heart core place part time line mind direction directions angle angles territory
  level levels layer layers depth possibilities ride journey adventure
  take takes taking taken go goes going headed heading lead leads come comes coming get gets getting becoming
  keep keeps turn turns end unfold unfolds evolve evolves develop develops developing continue continuing
  think know consider ask asking said share sharing put putting frame framed raise raising bring brings bringing
  brought see seeing hear hearing look looking watch talking chatting explore exploring dive diving deeper delve
  delving ponder pondering discover uncover create build building expanding pushing run running lean leaning
  embrace embracing engage engaging play playing open opens opened opening cut cuts touches touching
chatting: talk chat continue explore keep going ready ever dive dig deeper vent share ideas thoughts think through
manner: step by together carefully a bit little for you piece
