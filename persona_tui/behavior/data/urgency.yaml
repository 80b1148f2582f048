# Time pressure, not mood. High beats medium, and "not urgent" beats both. See words.yaml for the notation.
high:
  urgent word:
    negatable: true
    phrases:
      - asap|urgent|urgently|emergency|sos|mayday|a.s.a.p
      - as soon|fast|quickly as possible
      - as fast|quickly as you can
      - time critical
      - top|highest priority
      - p0|p1|sev0|sev1
      - sev|severity 0|1|one
      - <be> (<very>) critical $
      - critical issue|bug|incident|failure|alert|problem|error|vulnerability|situation
      - ^ critical $
      - immediate help|assistance|attention|action|response|support|fix|reply
      - is|of|with (great|some|utmost) urgency
      - call|dial 911|999|112 $
      - call|get|need an ambulance
    unless:
      - emergency fund+|contact+|kit+|exit+|brake+|medicine|plan+|savings|preparedness|services
      - urgent care
      - emergency room|department
      - between|word|define|<fiction> (about) (a|an) urgent|emergency
  needed now:
    negatable: true
    # A time word is pressure only after a request: "I need it right now", not "it is sunny right now".
    after:
      - &need need+|want+|require+|must|please|kindly|help|gotta|hoping|appreciate+|grateful
      - &order ^ <verb>|do|let
      - &ask can|could|would|will you|someone|somebody|anyone|we
      - &have-to have|has|got|like to
      - &should i|we|it|this|you|someone should|better
      - &fault nothing|down|failing|stuck|locked|waiting
      - ^ right|straight|immediately|now (now|away) (,) (please) $$
      - ^ immediately <verb>
    phrases:
      - right now|away
      - straight away
      - immediately
      - at once $
      - this instant|second
      - this very minute|moment
      - without (any|further) delay
      - need|needs|want .. now $
      - ^ <verb>|do .. (_) now (please) $
      - ^ <verb>|do it|this|that|them quick|quickly $
      - ^ now !|!!|!!!
      - ^ answer|reply|respond|come (me) quick|quickly|fast $
    unless:
      - all|both|everything|them|things|files|several|many|multiple|two|three .. at once
      - time|weather|temperature|doing|trending|popular|playing|learning|reading|good|fine|busy .. (_) right now
      - tell|show|know (me) <asker>|the|if|whether ... now
      - do|does not need|want ... right now|away
      - for|by|until now
      # These say how things stand.
      - ^ right now (,) <determiner>|<thing>|<person>|there|when|if|only
      - shows|looks|says|uses|works|does|returns|opens|stands .. right now
      - it|they|which is|are _bare|_ing right now
      - immediately after|before|following|invoked|obvious|clear|follows|when|on|upon
      - exits|closes|returns|dies|stops|fails|quits|works immediately
      - take care now
  out of time:
    negatable: true
    phrases:
      - hurry
      - drop everything
      - ^ quick|quickly|help !|!!|!!!
      - ^ quick|quickly ,
      - ^^ quick|quickly (please) $$
      - need|needs .. (_) (_) fast|quick|quickly $
      - no time to lose|waste|spare
      - it|this|that can not wait $
      - every minute|second counts|costs|matters
      - running out of time
      - need+|due|start+|begin+|live|leave+|board+|close+|expire+|present+|stage|done|ready|wants|<event> .. in|within (the) (next|a|about|like) <few-minutes> (of) minutes|mins|min
      - i|we (only) have (only) <few-minutes> minutes|mins left|before|until|to
    unless:
      - remind+|alarm|timer|reminder ... minutes|mins|min
      - in a hurry
  outage:
    negatable: true
    phrases:
      - outage|outages
      - <live-service> (is|are|was|has|have|just|went) (been|gone|went|still|completely|totally|all) <unavailable>
      - <live-service> (is) on fire
      - <unavailable>|failing for everyone|everybody|all
      - <status-code>|error+|fails (out|error|errors) for everyone|everybody
      - timing|times out for everyone|everybody
      - <status-code>|error+|fails for all|every (of) (our|the) <people>|user
      - not working|loading|responding for anyone|anybody|everyone|everybody
      - our|prod|production|live (_) <live-service> (is|are|keeps|started) returning|throwing|giving|serving (only|http) <server-error>
      - <people> (are) can|unable (not) (to) pay|log|login|sign|check|checkout|access|order|buy|connect|reach|use|get|place|work
      - no one can pay|log|login|sign|check|access|order|connect|work
      - <people> are (all) locked|blocked|affected|getting|seeing|complaining|being
      - all|every (_) request+|payment+|order+|transaction+|login+ (is|are) failing|returning|timing|erroring
      - payments|orders|transactions|checkouts are failing
      - prod|production (_) incident|failing
      - prod|production (_) is|are failing|throwing|returning
      - losing money|customers|sales|revenue|orders|data
    unless:
      - shut|scale|take|tear|turn|slow|bring|write|break|spin|scroll|narrow|track (the|my|our|this) _ down
      - last|previous|past (_) (is) outage
      - outage report|postmortem|policy|template|history
      - &imagined <condition> ... <unavailable>|outage|crash+|broken
  crash or breakage:
    negatable: true
    phrases:
      - crash+|broken
    unless:
      - crash course|diet|test|dummy|bandicoot
      - market|car|plane|stock crash+
      - broken down|up into|by
      - broken heart|english|record|promise+
      - <fiction> about .. broken|crash+
      - *imagined
      - a|an|for|any|find|detect broken _
      - prevent+|avoid+|without|simulate+ .. crash+
      - <be> broken into
  harm under way:
    negatable: true
    phrases:
      - hacked|breached|compromised|ransomware|ddos|ddosed|hijacked|defaced
      - data|security breach|loss|incident|leak
      - under attack
      - key+|password+|credential+|secret+|token+|data .. leaked|exposed|stolen
      - leaked|exposed|leaking|committed|pushed .. key|keys|password+|credentials|secret|secrets
      - unauthorized|unauthorised|fraudulent access|charge+|login+|transaction+|transfer+
      - accidentally|just deleted|dropped|wiped|overwrote .. prod|production|database|db|everything
      - being deleted|wiped|encrypted|overwritten|corrupted|drained|lost|stolen
      - <be> on fire
      - gas leak
      - smell gas|smoke|burning
      - <be>|keeps (still|<very>) flooding|choking|unconscious|bleeding|overdosing|drowning|suicidal
      - not stop (the) bleeding|vomiting|swelling
      - bleeding (will|does|has) (not) stop+|badly|heavily|everywhere
      - coughing|vomiting|throwing|losing (up) (a) (lot) (of) blood
      - having a|an (severe) stroke|seizure|heart|allergic|asthma
      - throat|tongue|face is closing|swelling
      - overdosed
      - took|taken|swallowed too many (_) pills|tablets
      - going|want|about|planning to kill|hurt myself|himself|herself|me
      - <someone>|he|she|man (is|keeps) (trying) (to) follow+|threaten+|attack+|hit+|hurt+|stalk+ me|us
      - smoke (is) coming|pouring|filling
      - filling|full (up) with|of smoke|gas
      - <relative>|<someone>|he|she (has|just) collapsed|fainted|overdosed
      - smoke|monoxide|fire alarm|detector is going off
      - money|funds|savings (is|are|keeps|keep) (being|getting) taken|withdrawn|disappearing|vanishing
      - not breathe|breathing
      - chest pain|pains
      - pipe (has|just) burst
      - water (is) pouring|gushing|leaking|coming
      - dog|cat|puppy|child|toddler|baby|kid|son|daughter (has|just) (just) swallowed|ate chocolate|grapes|poison|pills|bleach|something|a|some
      - key|keys|password+|credentials|secret|secrets|token .. (_) public repo|repository|github|channel
      - disk|volume|partition (is) (at) full|98|99|100
      - as we speak
      - <own> .. (was|were|got|has|have|is) (been|just) stolen
      - it (has|is) was|got|been stolen
      - <someone> (else) (might|may|must) (is|are|has|have|keeps|keep) (just|been|still) stole|stolen|stealing|hacked|logged|logging|accessing|accessed|deleting|withdrew|withdrawn|withdrawing|draining|emptying|broken|broke|breaking
      - <someone> .. took|taken|taking|making|spending|moving|transferring|charging .. money|cash|savings|card|wallet|phone|withdrawal+|charges|purchases|payments
      - charges|withdrawals|payments ... i did|do not make|authorize|authorise|recognize|recognise
      - <someone> .. trying to access|break|hack|steal
      - someone|somebody (else) (might|may|must) (is|has|have) (got|gotten|in) (a|into|access) (copy) (of|to) <own> (_) card|account|password|details|key|keys|phone|house
      - <someone> (else) (might|may|must) (is|are|has|have|keeps) (just|been|be|now) using|used <own>|it
      - i|we (have) (just) was|were|got|been (just) robbed|mugged|scammed
      - ^ fire !|!!|!!!
      - heart attack $
    unless:
      - prevent+|avoid+|against|about|what .. ransomware|ddos|breach|loss|hacked
      - of|for (a) heart attack
      - bleeding edge|into|over
      - drowning|flooding in|with|my|the work|emails|debt|paperwork|inbox|logs
    not_after:
      - if|unless|suppose|imagine
      - <fiction> about|where
      - signs|symptoms of|that

medium:
  soon:
    negatable: true
    after:
      - *need
      - *order
      - *ask
      - *have-to
      - *should
      - ^ (<very>) soon|shortly|soonish (,) (please) $$
      - due|deadline|<event>
    phrases:
      - soon|shortly|promptly|soonish
      - before long
    unless:
      - see|talk|speak|chat|back|catch|well .. soon|shortly
      - as soon as i|it|the|we|they|he|she
      - too|how soon
      - shortly after|before
      - expire+ (<very>) soon
      - <condition> ... soon
  pressing:
    negatable: true
    phrases:
      - at your earliest (convenience)
      - sooner rather than later
      - the sooner the better
      - time sensitive
      - high priority
      - fairly|somewhat|pretty pressing
      - in a hurry|rush
      - need+|must|has|have ... on|in time $
  within a day:
    after:
      - *need
      - *order
      - *ask
      - *have-to
      - *should
      - ^ (later) today|tonight|tomorrow|eod|cob (at) (<clock>) (am|pm) (,) (please) $$
      - ^ today|tonight|tomorrow (,) i|we need|must|have
      - ^ today|tonight|tomorrow is <own>|the (_) <event>
      # A due time, or something that is planned, needs no request.
      - by|before|within|due|<event>
      - i|we have a|an
      - present+|leave|leaves|leaving|ship|ships|shipping|launching|flying|travelling|traveling|expires|closes|finish|submit
      - go|goes|going out|live
      - <be> _ing
      - i|we|they|he|she will
      - arrive|arrives|start|starts|begin|begins|end|ends|open|opens|comes
      # The request may also come straight after: "guests tonight, so find me a recipe".
      - today|tonight|tomorrow (,|.) (and|so|but) (i|we) need|please|help|can|could|<verb>
    # A question about what happens on a day sets no due time.
    not_after:
      - ^ (<asker>|when) (time) is|are|does|do|will the|this|that|you|they
      - ^ (<asker>|when) (time) is|does|will it (be) open|close+|_ing
    phrases:
      - today|tonight|tomorrow|eod|cob
      - this morning|afternoon|evening
      - end|close of (the) day|business|play
      - first thing $
      - first thing in the morning
      - by|before noon|midnight|lunch|lunchtime|morning|dinner|standup|<clock>
      - by|before one|two|three|four|five|six|seven|eight|nine (am|pm|o'clock) $
      - by <weekday>
      - in|within (the|a|an) (next|half) (an|<count>|<few-minutes>|24) (of) hour|hours
      - before the|my|our (_) meeting|demo|call|presentation|interview|release|launch|flight|class|exam|standup|review
      - before i|we|they leave|go|ship|present|close|launch
    unless:
      - see|talk|speak|chat|catch|until|till|back|continue|resume .. tomorrow|tonight
      - all|it|enough|done|off|out|everything|bye|help|thanks for today|tonight
      - all|it|enough|done|off|out|everything for this morning|afternoon|evening
      - help|time|assistance|work|thanks|everything|you|well today|tonight
      - weather|day|news|forecast|rain|temperature|holiday .. today|tomorrow|tonight
      - the date (is|for) (it) today|tomorrow
      - today|tomorrow is date|weather|news|world|society
      - multiply+|divide+|increase+|decrease+|reduce+|raise+|lower+|shift+|indent+|grow+|cut .. by _
      - one|two|off by one|two
      - not today|tonight $
      - ^ show|read|tell (me) today|tomorrow|tonight is
      - how .. (_) today|tonight
      - feeling|doing|having|raining|snowing|happening|playing|showing .. (_) today|tonight
      - feeling|doing|having|raining|snowing|happening|playing|showing .. (_) this morning|afternoon|evening
      - since|earlier|from|popular|used|alive|relevant today
      # What has already happened is not due.
      - i|we|it (have|has|just) <happened> (to|at|in) (<determiner>) (_) (_) today
      - i|we|it (have|has|just) <happened> (to|at|in) (<determiner>) (_) (_) this morning|afternoon
  deadline:
    negatable: true
    phrases:
      - <be> due $
      - due by|at|in|on
      - due today|tonight|tomorrow
      - <be> waiting on|for this|it|me|us
      - blocking me|us|the|our|my
      - i|we am|are blocked
      - deadline|deadlines|overdue
      # Most uses of "must" state a requirement or a guess, not a due time.
      - ^ must $
      - i|we|you (really) must
      - must (be) (get) done|finish+|ready|ship+|fix+|complete+|submit+|sent|send|paid|deliver+|resolve+|happen
    unless:
      - due|deadline .. next month|year
      - i|we|you (really) must have|be|say|admit|confess|see|read|try|visit|go|leave|run|dash|take|not|use|only|never|always

low:
  no hurry:
    phrases:
      - not|nothing|non (<very>|that|at|terribly|particularly|too) (all) urgent|pressing
      - not (a|an|in) (a|any) emergency|hurry|rush|priority
      - not time sensitive|critical
      - no (real|big|particular|great) rush|hurry|urgency|deadline
      - no need to rush|hurry
      - low priority
      - take your time
      - whenever you (have|get|can|like|want|find|are)
      - whenever (is|it) (is) convenient|suits|works
      - at your leisure|convenience
      - it|this|that can wait
