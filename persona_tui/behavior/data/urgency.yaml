# Time pressure, not mood. High beats medium, and "not urgent" beats both. See words.yaml for the notation.
high:
  urgent word:
    negatable: true
    phrases:
      - asap|urgent|urgently|emergency|immediately|immediate|sos|mayday|a.s.a.p
      - as soon|fast|quickly as possible
      - as fast|quickly as you can
      - time critical
      - top|highest priority
      - p0|p1|sev0|sev1
      - sev|severity 0|1|one
      - <be> (<very>) critical $
      - critical issue|bug|incident|failure|alert|problem|error|vulnerability|situation
      - ^ critical $
    unless:
      - emergency fund+|contact+|kit+|exit+|brake+|medicine|plan+|savings|preparedness|services
      - urgent care
      - emergency room|department
      - between|word|define|<fiction> (about) (a|an) urgent|emergency
      - immediate family|past|predecessor|successor|parent|children|neighbours|neighbors
      - immediately after|before|following|invoked|obvious|clear|follows|when|on|upon
      - exit+|close+|return+|die+|stop+|fail+|quit+|work+ immediately
  needed now:
    negatable: true
    phrases:
      - right now|away
      - straight away
      - at once $
      - this instant|second
      - this very minute|moment
      - without (any|further) delay
      - hurry
      - drop everything
      - need|needs|want .. now $
      - ^ <verb>|do .. now $
      - ^ now !|!!|!!!
      - ^ quick|quickly|help !|!!|!!!
      - ^ quick|quickly ,
      - need|needs .. fast|quick|quickly $
      - no time to lose|waste|spare
      - can not wait $
      - every minute|second counts|costs|matters
      - running out of time
      - start+|begin+|due|live|leave+|board+|close+|expire+|meeting|demo|call|present+|presentation|interview|deadline|stage (is) in (a|about|like) <few-minutes> (of) minutes|mins|min
      - i|we (only) have (only) <few-minutes> minutes|mins left|before|until
    unless:
      - all|both|everything|them|things|files|several|many|multiple|two|three .. at once
      - time|weather|temperature|doing|trending|popular|playing|learning|reading|good|fine|busy .. (_) right now
      - for|by|until now
      - <verb> .. (_) for now
      - _ bye now
      - take care now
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
  harm under way:
    negatable: true
    phrases:
      - hacked|breached|compromised|ransomware|ddos|ddosed|hijacked|defaced
      - data|security breach|loss|incident|leak
      - under attack
      - key+|password+|credential+|secret+|token+|data .. leaked|exposed|stolen
      - leaked|exposed|leaking|committed|pushed .. key|keys|password+|credentials|secret|secrets
      - card|wallet|phone|laptop|identity|passport (was|got|has|is) (been|just) stolen
      - someone|somebody (else) is|has (just) using|used|logged|logging|accessing|accessed|deleting|stolen|in|broken
      - unauthorized|unauthorised|fraudulent access|charge+|login+|transaction+|transfer+
      - accidentally|just deleted|dropped|wiped|overwrote .. prod|production|database|db|everything
      - being deleted|wiped|encrypted|overwritten|corrupted|drained|lost|stolen
      - <be> on fire
      - gas leak
      - smell gas|smoke|burning
      - <be> flooding|choking|unconscious|bleeding
      - not breathe|breathing
      - chest pain|pains
      - pipe (has|just) burst
      - water (is) pouring|gushing|leaking|coming
      - dog|cat|puppy|child|toddler|baby|kid|son|daughter (has|just) (just) swallowed|ate chocolate|grapes|poison|pills|bleach|something|a|some
      - key|keys|password+|credentials|secret|secrets|token .. (_) public repo|repository|github|channel
      - disk|volume|partition (is) (at) full|98|99|100
      - as we speak
    unless:
      - prevent+|avoid+|against|about|what .. ransomware|ddos|breach|loss|hacked

medium:
  soon:
    negatable: true
    phrases:
      - soon|shortly|promptly|soonish
      - at your earliest (convenience)
      - sooner rather than later
      - the sooner the better
      - time sensitive
      - high priority
      - fairly|somewhat|pretty pressing
      - in a hurry|rush
      - before long
    unless:
      - see|talk|speak|chat|back|catch|well .. soon|shortly
      - as soon as i|it|the|we|they|he|she
      - too|how soon
      - shortly after|before
  within a day:
    phrases:
      - today|tonight|tomorrow|eod|cob
      - this morning|afternoon|evening
      - end|close of (the) day|business|play
      - first thing $
      - first thing in the morning
      - by|before noon|midnight|lunch|lunchtime|morning|dinner|standup|one|two|three|four|five|six|seven|eight|nine|<clock>
      - by <weekday>
      - in|within (the|a|an) (next|half) (an|<count>|<few-minutes>|24) (of) hour|hours
      - before the|my|our (_) meeting|demo|call|presentation|interview|release|launch|flight|class|exam|standup|review
      - before i|we|they leave|go|ship|present|close|launch
    unless:
      - how .. (_) today|tonight
      - how .. (_) this morning|afternoon|evening
      - see|talk|speak|chat|catch|until|till|back|continue|resume .. tomorrow|tonight
      - all|it|enough|done|off|out|everything|bye|help|thanks for today|tonight
      - all|it|enough|done|off|out|everything for this morning|afternoon|evening
      - help|time|assistance|work|thanks|everything|you|well today|tonight
      - weather|date|day|news|forecast|rain|temperature|holiday .. today|tomorrow|tonight
      - today|tomorrow is date|weather|news|world|society
      - ^ what|who happened|won|was|were|did .. (_) today
      - since|earlier|from|started|noticed|learned|happened|broke|arrived|updated|installed|popular|used|alive|relevant today
      - since|earlier|from|started|noticed|happened|broke|arrived|updated|installed (_) this morning|afternoon
      - multiply+|divide+|increase+|decrease+|reduce+|raise+|lower+|shift+|indent+|grow+|cut .. by _
      - one|two|off by one|two
      - feel|feels|feeling|felt (a) (<very>|bit|little|kind|kinda) (of) _ today|tonight
      - feel|feels|feeling|felt (a) (<very>|bit|little) _ this morning|afternoon|evening
      - <be> (not) (a) (<very>|bit|little) <mood> today|tonight
      - <be> (not) (a) (<very>|bit|little) <mood> this morning|afternoon|evening
      - having|had a|an (<very>) _ day|time today
      - today is|was|has (been) (a) (<very>) <mood>
      - ^ today was
      - not today|tonight $
      - yesterday|week|night (,) but|and|yet (it) (is|does|do|will) (not) (<function>|fails|broken) today
      - ^ i|we <narrated> (to|at|in|about) (<determiner>) (_) (_) today
      - ^ i|we <narrated> (to|at|in|about) (<determiner>) (_) (_) this morning|afternoon
      - ^ today i|we <narrated>
  deadline:
    negatable: true
    phrases:
      - deadline|deadlines|overdue|must
      - <be> due $
      - due by|at|in|on
      - due today|tonight|tomorrow
      - <be> waiting on|for this|it|me|us
      - blocking me|us|the|our|my
      - i|we am|are blocked
    unless:
      - must have been|missed|forgotten|made|left|done|had|lost|gone|changed|misread|deleted
      - must say|admit|confess|see|read|try|visit|go|leave|run|dash
      - must be going|off|a|an|something|joking|kidding|nice
      - must take my leave
      - due|deadline .. next month|year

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
