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
# Words about the conversation itself. They name no subject, so a sentence of them has no content.
chatter: >-
  <lavish> <utterance> <virtue> a an the this that it these those all you your i me my we us our is are am be been
  have has will would to of on in at with for about up out back into through here there now next more so much how
  where what way one idea thing things something take takes taking taken go goes going headed heading lead leads
  think come comes coming create build do doing put putting ask asking explore exploring consider share sharing
  frame framed said see hear turn turns unfold unfolds evolve evolves develop develops discover uncover run running
  lean leaning embrace embracing get gets getting cuts right straight heart core matter ride journey adventure
  conversation discussion exploration together along part open time helpful useful talking chatting further line
  — look looking from else end up cut touches whole very into place bring brings know by really new possibilities insights
  continue continuing dive diving deeper like as far even some expanding pushing building developing
chatting: talk chat continue explore keep going ready ever dive dig deeper vent share ideas thoughts think through
manner: step by together carefully a bit little for you piece
