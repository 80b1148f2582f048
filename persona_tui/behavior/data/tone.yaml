# Frustration comes first, then length, then the register with the most signals.
# See words.yaml for the notation.
frustrated:
  complaint:
    negatable: true
    phrases:
      - wrong|broken|useless|unacceptable|ridiculous|pathetic|worthless|pointless|hopeless|absurd|unusable
      - terrible|awful|horrible|atrocious|appalling|outrageous|disgraceful|abysmal|lousy|ugly|disgusting
      - stupid|dumb|idiot+|idiotic|moron+|incompetent|clueless|fool|fools|imbecile|jerk|braindead
      - sucks|sucked|garbage|rubbish|trash|nonsense|botched|hate|hates|hated
      - you|this|it|they suck
      - the worst
      - ^^ worst .. (_) (_) (_) ever
      - dumbass|jackass|bastard+|bitch+|scum|scumbag|loser+|prick|dick|douche|douchebag|twat|wanker|ass|arse|asshat
      - idiocy|stupidity|stupidest|dumbest|incompetence|hypocrite+|hypocrisy|liar+|ignorant|arrogant|obnoxious|insufferable
      - laughable|ludicrous|asinine|preposterous|insulting|disrespectful|condescending|unprofessional|despicable|vile
      - horrendous|dreadful|horribly|ridiculously|stupidly|unbearable|intolerable|inexcusable|shameful|lame
      - is|what a (total|complete|bloody|absolute) joke|mess|nightmare|disaster|shame|disgrace|waste
      - waste|wasted|wasting (of) .. time|hour|hours|day|money|afternoon|morning|evening
      - ^ boo|boring $
    unless:
      - if i am wrong
      - i could|may|might be wrong
      - get me wrong
      - what is (so) wrong with|about
      - ^ is|was|would it (be) (<very>|ever|morally) wrong to|for|that|if
      - morally|ethically wrong
      - right and|or|from wrong
      - ^ i (think|guess) (i) was wrong
      - &own-slip i|we (may|might|must) (have|had) (just|_ly) <slip>|_ed .. (_) the|a wrong
      - &mix-up i|we (may|might|must) (have) got|have|had the wrong <mix-up>
      - anything|something wrong with
      - wrong number of arguments
      - broken pipe|into|heart
      - broken down|up into|by
      - garbage collect+|collector+|collection|bag+|day|can|bin+|disposal|truck
      - the|to|my|in trash|garbage|rubbish
      - trash can|bin|folder|bag+
      - the worst case
      - dumb|stupid question
      - hate to
      - hate speech
      - <fiction> about .. (_) (_) broken|hate|hates|wrong|terrible|stupid|useless|awful|ugly
      - &misplaced to|in|into|on|from|at the|a wrong _
      - what|where (am|did|have) i doing|do|done|go|going|gone wrong
      - <condition> ... wrong|broken
      - i|we stupidly
      # Sadness, illness and self-blame are not annoyance.
      - feel+|felt (like) (<very>|such) (a|an) <insult>|broken|wrong|lousy|dreadful|pointless|fool|ridiculous|disgusting
      - i am (<very>) (a|an) <insult>|broken
      - terrible|awful|horrible|dreadful|lousy|worst news|day|week|year|night|loss|accident|dream|headache|pain|cold
      - hate|hates myself|me
      - hate my life|body
      - been (<very>) awful|terrible|horrible since|without
      - heart (is) broken
    not_after:
      - &grief <relative>|grandma|grandpa|grandmother|grandfather|he|she (has|just) died|passed
      - &low-mood am|feel+|felt|been (<very>) <low-mood>
  annoyance:
    negatable: true
    not_after: [*grief, *low-mood]
    phrases:
      - frustrate+|frustration|annoy+|irritate+|infuriate+|maddening|exasperate+|aggravating|furious|livid|pissed
      - i|am (am) (<very>|getting) angry|mad|disappointed|dissatisfied|displeased
      - upset|unhappy with|that you|this|your|the
      - disappointing
      - fed up
      - sick|tired (and) (tired) of
      - drive+|drove me (absolutely) crazy|nuts|mad|insane|up
      - had enough|it $
      - had enough|it of|with
      - i give up
      - i am (so|just) done with|arguing|trying
      - i am so done|over
      - losing|lost my mind|patience
      - wit|wits (is) end
      - tearing|pulling my hair
      - last straw
      - killing me
      - pisses|pissing|piss me|off
      - makes|making me (so) angry|mad|sick|furious
      - gets|getting on my (last) nerves|nerve
      - can not stand this|it|you|how|that|when
      - i am (so) over it|this
      - pain in the
      - (now) it is even worse
      - about|want|going|ready to scream|throw|lose
      - you (<very>|are) bore|boring|disgust+ me
      - you are (<very>|being|so) (a|an|the) (<very>) <insult>
  groan:
    phrases:
      - ugh|ughh|ughhh|ughhhh|urgh|argh|arghh|aargh|aaargh|grr|grrr|gah|sigh|smh|wtf|wth|ffs|jfc|stfu|jeez|sheesh
      - 😡|😠|🤬|😤|🙄|🤦|😒|😩|😫|🖕
      - for (the) crying|god|gods|goodness|heaven|heavens|christ|pete|love (is) out|sake|of
      - ^ (oh) come on (man) $
      - ^ seriously|really ?|??|???
      - ^ unbelievable|enough $
      - give me a break
      - good grief
      - shut up
      - screw this|it|you|that
      - get lost $
      - who|nobody cares
      - no one cares
      - get over it|yourself
      - leave me alone
      - ^ go away $
      - knock it off
      - ^ (omg) just stop $
      - go to hell
      - piss|sod|bugger off
      - you are fired
  swearing:
    phrases:
      - <curse>
      - the hell|heck
      - why on earth
    unless:
      - <curse> (,) (<it>|you) (is|was|are|were|looks|sounds) (a|an) (so|really|pretty|very|actually) <delight>
      - <curse> (,) i love|like it|this|that|you
      - <curse> love
  failed again:
    phrases:
      - still not|nothing|broken|failing|fails|wrong|crashing|crashes|happening|stuck|no
      - still does|did|is|will|can|has|are|do not
      - still get|gets|getting|seeing|see|throws|throwing|giving|gives|have|having the|an|that|this|errors|it
      - does|did not (even) work|help
      - same (exact|damn|old) error|problem|issue|mistake|bug|failure
      - same thing|answer|result again
      - nothing (ever|is) works|worked|helps|helped|working
      - nothing .. works|worked
      - never works
      - yet again|another
      - not (this) again
      - here we go again
      - over and over
      - again and again
      - failed|broke|crashed|down|failing|did (it) again
      - tried everything
      - back to square one
      - where we|i started
      - getting (us|me) nowhere
      - going (around|round) in circles
      - the <ordinal> time
  reproach:
    phrases:
      - i (have) already|just told|asked you
      - i (have) already said|tried|did|explained|done
      - i (have) told|asked you not|twice|to|that|already|before
      - told|asked|said|tried|explained .. <count> times
      - how many (more) times do|must|have i
      - how hard can|is it
      - are|did|do|can you even
      - are you kidding|serious|joking|deaf|blind
      - you (have) (got) must|to|gotta be kidding|joking
      - you (are|do|did) (just|clearly|still|obviously) (are|do|did) not (even) listen+|reading|getting|helping
      - you keep|never|always ignoring|using|giving|repeating|changing|making|saying|doing|listen|getting|telling|forgetting|suggesting|ignore|get
      - you (have) (just|completely|totally) ignored|ruined|broke|messed|screwed|destroyed
      - why can|will|do|did not you (just)
      - why (do) (you|we) keep
      - why is this|it so hard|difficult|complicated|slow
      - what is wrong with you
      - what part of
      - what are you even
      - not what i asked
      - stop telling|saying|giving|repeating|apologizing|apologising|asking|doing|changing|making|ignoring|adding|suggesting
      - how dare you
      - no sense whatsoever|at
      - no help (at) (all|whatsoever) $
      - is it too much to ask
      - ^ stop being|acting|trying|wasting|pretending|lying|it
      - you (clearly|obviously) have no idea|clue
      - you clearly|obviously (do|did|have) not
      - shame on you
      - none of your business
      - not getting anywhere
      - not|never getting it $
      - how long (do|must) (i|we) have to wait
      - can not believe you|this|how|that
      - can not wait forever
      - you (are) (just|only|always) <say>|repeat+|give+|answer+ .. the same
      - you are (just|only) repeating|lying
      - you (do|did|are|can) not (<degree>) understand|answer|answering|understanding me|my|anything|a
      - ^ (just) answer my|the question
      - someone|somebody|you (had) better _
      - lied|lying to me
      - you (are) make|making no sense
      - i (have) (been) waiting|waited (for) (over|almost) (<count>|a|an) hours|days|weeks|ages|forever|hour|week
  sarcasm:
    phrases:
      - ^ oh (,) (just) great|wonderful|fantastic|brilliant|lovely|joy , another|now|more|it|yet
      - ^ great|wonderful|fantastic|brilliant|perfect , another|yet
      - ^ just great|wonderful|perfect|fantastic $
      - thanks for nothing
      - gee|wow (,) thanks $
      - yeah (,) right $
      - what a surprise
      - / s $
    unless:
      - m|km|cm|mm|ft|mi|rad|l|b|kb|mb|gb|bit|bits|bytes|req|requests|tokens|frames|ops / s
  shouting:
    shape: capitals
    unless:
      - thank|thanks|love|awesome|amazing|great|perfect|yay|good|best|happy (you|it|this)
      - is|are (so) awesome|amazing|great|perfect
  hint of annoyance:
    weight: 0.5
    not_after: [*grief, *low-mood, i (still) miss]
    phrases:
      - "!!|!!!|??|???"
      - "? !|!!"
      - "! ?|??"
      - seriously|literally|honestly|obviously|apparently|whatsoever|supposedly|whatever|unfortunately
      - again|still|forever|never|nobody
      - not even
      - already said|tried|explained|mentioned|been
      - nothing .. (_) but|done|happened|changed
      - no one
      - at all
      - for hours|days|weeks|months|ages|years
      - why is|are|do|does|did|would|can|will|have|has not
      - why would|did you
      - how come
      - you are|did|have|could|will not
      - not (very) helpful|useful|acceptable|care|good|fair
      - no answer|response|reply|update|reaction|progress|point|reason|sense
      - i guess
      - excuse me
      - bother+|blame+|ignore+|refuse+|ruin+|rude|lazy|silly|insane|crazy|mess|lie|lies|lying|spamming|hell|shame|excuse+
      - supposed to
      - *own-slip
      - *mix-up
      - *misplaced
      - angry|mad|upset|offended|offensive|insult+|toxic|troll+|nag+|whine+|complain+|argue+|accuse+|accusation+|rant+
      - bad|worse|poor|poorly|boring|weird|gross|creepy|cringe|nasty|embarrassing|painful|unfair|failing|incorrectly
      - stop|quit|enough|waste+|clearly|simply|constantly|repeatedly|somehow|sadly|god|jesus|dude|eh|ew|yikes
      - any update|updates|progress|news|eta
      - been (open|waiting|_) for (over|almost) _ weeks|months|years
      - weeks|months|years later|now
      - as (i) (already) said|mentioned|stated|explained
      - i do not see|understand|get|know why|how
      - do not|why bother
      - please (do) not|stop
      - too many|much
      - what is the point
      - if you (had) (actually) read|bothered|cared
      - so called
      - not my|our problem|fault|responsibility|job
    unless:
      - thanks|hello|hi|you again
      - not bad at all

formal:
  formal word:
    phrases:
      - kindly|furthermore|pursuant|moreover|hereby|herewith|henceforth|aforementioned|nevertheless|nonetheless
      - accordingly|consequently|therefore|whereby|wherein|notwithstanding|forthwith|thereof|therein|whom|shall
      - sincerely|respectfully|cordially|regards|sir|madam|greetings|enquire|inquire|obliged|regrettably
      - regarding|concerning|ascertain|endeavour|requisite|pertaining|ordinarily|customary|advisable|forthcoming
  courtesy:
    weight: 2
    phrases:
      - ^ dear _
      - i|we would|should be (most|very) grateful|obliged|pleased|glad
      - i|we would|should (greatly|very|much) (much) appreciate|welcome|value
      - would be (greatly|much|most) appreciated
      - would you be so kind
      - would you be able to
      - would it be possible
      - could|would you please|kindly
      - ^ may|might i|we
      - ^ might you
      - i|we wish|regret|trust to|you|that|this
      - i am writing to
      - i should like
      - i would like to request|enquire|inquire|express|confirm|understand|explore
      - please advise|proceed|accept|find|note|provide|prepare|arrange|ensure|confirm|clarify|inform
      - at your (earliest) convenience
      - with regard|respect|reference to
      - in accordance with
      - thank you for your
      - look forward to
      - my apologies
      - i beg your pardon
      - i|we am|are unable to
      - i am afraid
      - a pleasure to
      - that will be all
  polite wording:
    weight: 0.5
    phrases:
      - please|however|assistance|appreciate+|grateful|require+|obtain+|request+|proceed+|advise+|provide+
      - acceptable|satisfactory|appropriate|sufficient|additional|prior|further|several|matter|attached|enclosed
      - committee|colleagues|correspondence|recommendations|outlined|approved|apologise|apologize|pleasant
      - unable|appears|assist|retain+|circulate|purchase+|commence+|possible|preceding|previous|earlier
      - thank you
      - could|would you
      - i would like
      - would be most|more|preferable|advisable
      - i do not believe
      - good morning|afternoon|evening|day
      - i am pleased|satisfied|uncertain
      - i|we have (been) (_) received|reviewed|noted|attached|encountered|observed
      - very well|much
      - distinction|document|report|figures|accurate|indicate+|attempt+|regret|suitable|relevant|various|upon|thorough|entirely
    unless:
      - pls|plz|thx|u

technical:
  technical term:
    in_quotes: true
    phrases:
      - <jargon>
      - stack trace
      - pull|merge request+
      - unit|integration test+
      - load balancer+
      - race condition+
      - memory leak+|usage
      - status|exit code+
      - environment variable+
      - command line
      - permission denied
      - connection refused|pool+
      - machine learning
      - neural network+
    unless:
      - zip|postal|dress|area|promo|discount|morse code
      - film|movie|podcast|video script
  technical hint:
    shape: code-like
    weight: 0.5
    in_quotes: true
    phrases:
      - <jargon-hint>|<status-code>
  code or path:
    shape: code
    in_quotes: true
  error name:
    shape: exception
    in_quotes: true
  pasted output:
    shape: log line
    in_quotes: true

casual:
  slang:
    weight: 1
    phrases:
      - hey|lol|gonna|wanna|gotta|kinda|sorta|dunno|lemme|gimme|yeah|yep|yup|nah|nope|yo|sup|hiya|howdy
      - lmao|rofl|haha|hahaha|hehe|omg|btw|tbh|imo|idk|ngl|fyi|pls|plz|thx|ty|u|ur|ya|y'all|cuz|tho
      - quick q|question|one
      - dude|bro|mate|buddy|cool|awesome|stuff|cheers|oops|yay|meh
      - 😀|😂|😊|😅|🙂|😉|👍|🙏|🤣|😎
