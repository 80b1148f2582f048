# Labels are tried in this order, and the first with a match wins. See words.yaml for the notation.
greeting:
  opening hello:
    phrases:
      - ^^ (why) (,) hey|hi|hello|hiya|heya|howdy|greetings|salutations|yo|hullo|hallo|helo|ahoy|g'day|heyy|heyyy|hii|hiii|helloo|hellooo|heyo|👋
      - ^^ hola|bonjour|aloha|namaste|shalom|konnichiwa|sup|wassup|whassup|wazzup|gm
      - ^^ good morning|afternoon|evening
      - ^^ morning|afternoon|evening (all|everyone|team|there|folks|friend) $
      - ^^ good day
    unless:
      - hello world
      - hi fi|res
  small talk:
    yields_to: [frustration, troubleshooting, clarification, exploration, command]
    phrases:
      - ^ how are|is|have|has (are) you|things|life|everything|it|tricks (all|been) (<faring>) (up) (<these-days>) $
      - how are you (<faring>) (<these-days>) $
      - ^ how are|is you|things|life|everything|it (doing|going|feeling) this|with|on|these _ (_) $
      - ^ how you (are|been) (<faring>) (<these-days>) $
      - ^ how is|was|has your day|morning|evening|weekend|week|night (been) (going) (so) (far) (today) $
      - ^ how is|has .. treating you
      - (i) (would) (want|like|wanna) (to) know|tell|ask (me) how (are) you (are|have) (been) (<faring>) (today) $
      - (i) hope this (_) finds you well
      - ^ how do|goes you|it (do) $
      - ^ how do you feel (today) $
      - ^ what (is) up|new|happening|good|cracking|shaking (with) (you) (today|man|dude|buddy) $
      - ^ what is going on (with) (you) (today) $
      - ^ what have you been up to
      - ^ are you (doing|feeling) there|around|awake|well|alright|ok|good (today) $
      - ^ (is) anyone|anybody there|home|here $
      - ^ (it|i) (is|am) (a|so) nice|good|great|pleased|glad|lovely|pleasure to meet|see you
      - long time no see|talk|chat
      - (i) hope|trust you|all are|is (doing|keeping) well
      - ^ happy <weekday>
      - ^ i am back $
      - ^ (it) (is) me again $
      - (wanted) (to) saying|say hi|hello $

farewell:
  goodbye:
    phrases:
      - ^ bye|goodbye|byebye|byee|farewell|adios|adieu|ciao|cheerio|sayonara|toodles|tootles|tata|ttyl|cya|goodnight|gn|gtg|g2g|laters
      - bye|goodbye|goodnight|ttyl|cya|adios (for) (now|then|mate|m8|man|dude|friend|all|everyone) $
      - ^ good bye|night
      - ^ night|nighty (night|all|everyone) $
      - ^ later|peace (out|dude|man|friend) $
      - see|catch|talk|speak (to) you (all|guys) (again) later|soon|tomorrow|around|next|then|<weekday>
      - see|catch you on|in
      - ^ see you $
      - talk|speak|chat (to|with) (you) (again) later|soon|tomorrow $
      - ^ until|till next|tomorrow|then|later|we (time) (meet) (again) $
      - take care (now|then|friend) $
      - take care of yourself
      - take it easy $
      - (i) (hope) (you) have a good|great|nice|lovely|wonderful|pleasant (rest) (of) (your|the) <day> (too) $
      - wish|wishing|bid you (a) (<good>|pleasant) <day>|farewell|adieu
      - ^ enjoy your|the (rest) (of) (your|the) <day>
      - ^ sleep well|tight
      - (can|could|may) (you|i|we) end|finish|close the|this|our call|chat|conversation $
    unless:
      - say+|said|word|write|translate|mean+|spell|wave|kiss .. bye|goodbye|goodnight|adios
      - goodbye|farewell party|speech|email|message|card|letter|note|gift
  leaving:
    yields_to: &requests [frustration, troubleshooting, clarification, exploration, command, question]
    phrases:
      - ^ (i) (really) (have|need|got|must|should|better|had) (got|better) (to) go|run|leave|dash|head (off|out|home) (now) $
      - ^ (i) (have|will) gotta|better|to|should|be (get) go|going|run|head|dash|bounce $
      - ^ (i) (am) heading|signing|logging|clocking off|out|home (now|here) (for) (the) (today|tonight|day|night|now) $
      - ^ i am off|out|leaving|going (now|of) (here) $
      - (i) (am) off|going|heading to bed|sleep $
      - ^^ thanks|thank (you) (,) you too $
      - that is|will|would|should|was (be) all|everything (that) (i) (need+|wanted) (today|now) $
      - ^ that will|should|would be|do it $
      - i (have) have|got all|everything (the) (info|information) i need+
      - ^ no (thanks) (,) (i) (think) i|we|that am|are|is (all) good|set|fine|done|it (for) (now|today) $
      - i|we am|are all set $
      - that is|will (be) all|it|everything|enough for today|now|tonight|me
      - ^ (i|we) (am|are) (all) done|finished for today|now|tonight|the
      - ^ (let) (us) call|calling it a day|night
      - ^ (i) (am) going|have|need to (go) (to) bed|sleep (now) $
      - time|have|want|need|must (to) say bye|goodbye|goodnight|farewell $
      - ^ nothing else|more|further (for) (now|today) $
      - pick this|it (back) up (again) tomorrow|later|next
      - ^ (i) (will) be back later|tomorrow|soon
      - ^ end (of) (the|this) chat|conversation|call $
      - i do not need anything else|more $
      - ^ (i) (have) no more|further|other questions $
  glad we talked:
    yields_to: *requests
    phrases:
      - <good>|pleasant|enjoyable|fun|pleasure|enjoyed|glad|loved|liked .. (to) <talk> with|to you
      - <good>|pleasant|enjoyable|fun|pleasure (to) talking|chatting|speaking|chat|talk $
      - enjoyed|loved|liked our|this|the (little) talk|chat|conversation
      - thanks|thank (you) for (the|our) talking|chatting|chat|talk|conversation|speaking
      - it is|was|has (been) a pleasure $
      - <good>|pleasant|enjoyable|fun (little) conversation|chat|talk $

confirmation:
  go-ahead:
    max_words: 25
    yields_to: &more [frustration, troubleshooting, clarification, feedback, exploration, command, question]
    phrases:
      - ^^ (hell) yes|yeah|yep|yup|yea|yess|aye|sure|affirmative|confirmed|approved|accepted|agreed|lgtm|👍|✅
      # The match takes in a short order, which only repeats what was offered.
      - ^^ yes|yeah|yep|yup|sure (,|.) (please) <verb>|do|let|please|thanks|thank (_) (_) (_) (_) $$
      - ^^ (that) sounds <good> (to) (me) ,|. (please) <verb>|thanks|thank (it|you) $$
      - ^ (sure|yes|yeah) (you) (can|may) (please|kindly) go ahead (and) (do) (it|that)
      - ^ (you) (can|may) (please|kindly) proceed
      - ^ continue|confirm|approve $
      - ^ go for it
      - ^ (yes) (please) do it|that|so (then|now|please) $
      - ^ (yes) please do $
      - ^ (yes) let us do|try|go (with|for) it|that|this|ahead
      - ^ (let) (us) go with the|option|your|that|plan|number
      - ^ let us go|proceed (with) (a|b|c|<count>|1) $
      - ^ ship|send it $
      - ^ carry on $
      - ^ by all means
      - ^^ (<good>) (,) <it> works for me
      - ^ i|we (fully|totally|completely|hereby|do) agree|approve|confirm|concur|accept|consent
      - you have my approval|permission|blessing
      - ^ (<it>) (all) sounds|seems (<very>|about) good|great|fine|perfect|right|reasonable|ok|fair|correct
      - ^ (<it>) (all) looks fine|ok|right|correct
      - (looks) works|fine|good|ok for|by|with|to me $
      - sounds like a plan
      - ^ <it> would|will be (<very>) <good>|fine|ok
      - ^ go on $
      - ^ <it> (one) is (<very>) ok|alright|fine (with|by|for) (me) $
    unless:
      - go ahead and <verb>
      - go ahead and _ the|a|an|my|all
      - <it> would be <good> to|if
      - yes|yeah (,) and|but (also) <verb>
  agreement:
    max_words: 12
    yields_to: *more
    phrases:
      - <it> is|are|was|seems|appears|sounds|would|will|must (to) (be) (a) (for) (sure|<very>|100) <right> $
      - ^ (<very>) true|correct|right|exactly|precisely|indeed|absolutely|definitely|certainly|totally $
      - you are (<very>) right|correct
      - ^ i am sure|certain|positive|in|ok|good (with|of) (that|it) $
      - ^ (i) (can) confirm
      - that is (exactly|a) the|it|yes (one) $
      - ^^ option|number _ (please) $$
      - ^^ the first|second|third|last|latter|former (one|option) (please) $$
      - i (would) say|think|believe|guess yes|so $
      - ^ you got it|that (right) $
      - ^ that works $
      - ^ i (think|guess|suppose|believe) <it> is|was (<very>) right|correct|true|fine|ok $
  acknowledgement:
    max_words: 8
    yields_to: *more
    phrases:
      - ^^ ok|sure|alright|fine|cool|understood|noted|roger|gotcha|acknowledged|deal|mhm|okie|righto|aight|y|👌 (then|thing|that|dokey|dokie|cool|sure|good|great|fine|yes) $
      - ^ (ok) got it $
      - ^ all right|good $
      - ^ of course $
      - ^ for sure $
      - ^ (sure) why not $
      - ^ fair enough
      - ^ uh huh
      - ^ will do $
      - ^ no problem|objection|objections|doubt $
      - ^ i see|understand (now) $
      - ^ (that) makes sense (now) $
      - ^ (now) i (think) (i) get|got|understand (it|that|you) (now) $
      - ^ i (think) (i) get|understand|see .. now $

frustration:
  no progress:
    phrases:
      - ^ same (exact|damn|old) error|problem|issue|mistake|thing|answer again|and|every|over
      - ^^ still not working $$
      - nobody|one (_) helps|helping|cares|listens
      - ^ (omg) just stop (it) $$
      - nothing (ever|is) works|worked|helps|helped|working
      - nothing (you|i) _ works|worked|helps
      - never works
      - tried everything
      - i give up
      - back to square one
      - getting (us|me) nowhere
      - going (around|round) in circles
      - here we go again
      - not (this) again
      - why does|do|will .. never|ever work+
      - made it|things (even) worse
  blame:
    yields_to: [troubleshooting, command]
    phrases:
      - i (have) already told|said|tried|explained
      - wtf|<curse>|hell|heck are|did|have you (even|just) doing|do|done|thinking
      - why can not you (just) do|get|follow|understand|listen
      - told|asked|said|explained .. <count> times
      - how many (more) times do|must|have i
      - how hard can|is it
      - are|did|do|can you even listen+|read+|understand|paying|look+
      - are you kidding|serious|joking|deaf|blind|stupid (me)
      - you (have) (got) must|to|gotta be kidding|joking
      - you (are|do|did) (just|clearly|still) not (even) listen+|helping
      - you never listen
      - you keep ignoring|giving|repeating|making|saying|getting|telling|forgetting|breaking
      - you have no idea|clue
      - why is this|it|everything (always) so hard|difficult|complicated
      - what is wrong with you
      - thanks for nothing
      - (what) (a) waste|wasted|wasting (of) .. time|hour|hours|day|afternoon|morning|evening
      - ^ oh (,) (just) great|wonderful|fantastic|brilliant|lovely|joy , another|now|more|yet
      - (that) does not (even) help
      - <ordinal> time (that|now) i|we (am|are|have) (had|having) (to) ask+|tell+|told|say+|said|explain+|repeat+|report+
      - <ordinal> time (that|now) you (have) got|gave|given|ignored|forgot|forgotten|made|missed|done
      - ^ for the <ordinal>|last time $
      - i keep (on) asking|telling you|for
      - what a joke|mess|nightmare|disaster $
      - you are no help
      - you are (<very>|being|so) (a|an|the) (<very>|<curse>) <insult>
      - ^ you (<curse>) <insult>
      - <insult>|<curse> <assistant> $
      - (the) worst|dumbest|stupidest .. ever|service|<assistant>
      - you (<very>|are) annoy+|irritate+|frustrate+|bore|disgust+|kill+ me
      - <insult> .. like you
      - hate you
      - (go) fuck|screw|damn|sod|piss|bugger you|off|yourself|this
      - ^ (why) are you (<very>|so|an|a) <insult>
      - you (are) make|making no sense
  dismissal:
    phrases:
      - shut (the) (<curse>|hell) up
      - go to hell
      - ^ go away $
      - leave me alone
      - stop wasting|annoying|bothering me|my
      - ^ stfu
  venting:
    negatable: true
    yields_to: [troubleshooting, clarification, feedback, exploration, command]
    phrases:
      - useless|unacceptable|ridiculous|pathetic|worthless|pointless|hopeless|absurd|sucks|unbelievable|bullshit
      - frustrating|frustrated|annoying|annoyed|infuriating|maddening|irritating|furious|pissed|exasperating
      - i (<very>|am) hate|angry|mad
      - you suck
      - this|it is (<very>|a|total|complete|getting) garbage|rubbish|trash|nonsense|stupid|joke|nightmare|insane|awful|horrible|terrible|impossible
      - fed up
      - sick|tired (and) (tired) of
      - drive+ me (absolutely) crazy|nuts|mad|insane|up
      - had enough|it (of|with) $
      - i am so|done done|over|with
      - i can not take|stand|deal|believe (with) this|it
      - losing|lost my mind|patience
      - about|want|going|ready to scream|throw|cry|lose
      - for crying|god|gods|goodness|heaven|christ (is) out|sake
      - give me a break
      - screw|forget this|it $
      - the worst $
      - i am (<very>|_ly|getting) disappointed|dissatisfied|displeased
      - i can not believe how|this|that|you
      - killing me
      - what (a|utter|complete|absolute) nonsense|rubbish|garbage|crap|bullshit
    unless:
      - feel+|felt|am (like) (<very>|a) hopeless|worthless|useless|pathetic|pointless
      - i hate myself|my
  outburst:
    yields_to: [troubleshooting, clarification, feedback, exploration, command, question]
    phrases:
      - ugh|ughh|ughhh|urgh|argh|arghh|aargh|aaargh|grr|grrr|gah|sigh|smh|wtf|ffs|<curse>|stupid|dumb|idiot|moron|😡|😠|🤬|😤
      - ^ (oh) come on (man) $
      - ^ seriously $
      - ^ what the hell|heck|fuck $
      - ^ nonsense|rubbish|garbage|boo|boring|idiot|moron $
    unless:
      - <curse> (,) (<it>|you) (is|was|are|were|looks|sounds) (a|an) (so|really|pretty|very|actually) <delight>
      - <curse> (,) (i) love

troubleshooting:
  error report:
    negatable: true
    in_quotes: true
    # A fault that is imagined, or is named in an order for something else, is not a report.
    not_after: &no-report
      - <condition> <thing>|<determiner>|there|you|something|_s
      - <asker> .. (_) (_) if
      - should|must|ensure|insure|prevent|avoid
      - make|so sure|that
      - fix|resolve any|all
      - when a|an
      - ^ what happens
      - ^ what is a|an|the _ between|of
      - ^ how does
      - ^ what|which errors|exceptions
      - &opening-order ^^ (can|could|would|let) (you|we|us) (please|also|just) <change-verb> <determiner>|it|them|me|in|to|up|_s
      - ^^ add|create|write|make|implement|remove _
      - ^ (can|could|would|let) (you|we|us) (please|also|just) <change-verb>|fix|resolve|update|show|print|log <determiner>|it|them|me
      - how (do|can|would|should) i|we|you|to <produce>|handle|catch|raise|throw
    phrases:
      - error|errors|errored|erroring|traceback|stacktrace|segfault+|errno|bsod|deadlock+|oom|exception
      - stack trace
      - segmentation fault
      - blue|black|blank|white screen|page
      - connection refused|reset|closed|lost
      - permission|access (is) denied
      - not found|defined|recognized|recognised|permitted
      - no such file|table|host|column|module
      - no module named
      - no space left
      - out of memory
      - memory leak
      - timed|times|timing out
      - hit+|get+|got|throw+|with (a|an) (_) timeout|timeouts
      - exit+ (with) code|status _
      - get+|got|return+|give+|throw+|show+|with|see+ (me) (a|an|the) (http) <status-code>
      - bad gateway
      - merge conflict
      - is undefined|null $
    unless:
      - error|exception handling|handler+|path+|state+|case+|boundary|boundaries|rate|budget|bar|bars|margin|correction|type+|class|classes|hierarchy|page+|log|logs|logging
      - error|errors|exception (is|are|has|have) (now|all) gone|fixed|resolved|disappeared|went
      - fixed|solved|resolved|cleared the|that|my error|errors
      - and|of|standard|human|squared error
      - spelling|grammar|grammatical|typing|factual error|errors
      - an|the exception to|of
      - handle|catch|raise|log|count|list|find|for|custom (a|an|the|all|any) error|errors|exception
      - ^ what is a|an _ (_) $
      - i|we have not found
      - trial and error
      - error|errors (message|messages) should
      - i|we made an error
  pasted error:
    shape: exception
    in_quotes: true
  pasted log:
    shape: log line
    in_quotes: true
  malfunction:
    negatable: true
    not_after: *no-report
    phrases:
      - crash+|broken|broke|fails|failed|failing|freezes|freezing|froze|hangs|glitch+|malfunction+|buggy|corrupted|corrupt|flicker+|overheat+|stutter+|laggy|unresponsive|unreachable|hacked|flaky|outage
      - <service> (is|are|was|has|have|just|went) (been|gone|went|still|completely|totally|all) <unavailable>
      - <be>|gets|got stuck|hanging|freezing|leaking|lagging|misbehaving|acting
      - no longer <function>
      - refuses|refusing to
      - <be>|runs|running|became|got (<very>|painfully|unusably) slow|sluggish
      - showing|shows|gives|giving|returns|returning|prints|displays|getting (me) (the|a) wrong|incorrect|nothing|empty|blank|garbage|null|nan|undefined|duplicate+
      - disappeared|vanished
      - went|goes|going wrong with|when
      - is|something|anything wrong with my|our|this|these|it|that|line
      - is|something|anything wrong with (the) (_) <machine>
      - build+|ci|pipeline+|test+|check+|suite|main|master (is|are|was|went|gone|turned|has|have) (still|all|gone|now) red $
      - locked out
      - used to work
      - worked (fine) yesterday|before|until|earlier
      - works|pass|passes (fine) locally
      - at 95|96|97|98|99|100 %
      - <gadget>|<service> .. exits|terminates|dies|died|drops|drains|restarts|reboots|disconnects|stalls|leaks|leaking|beeps|beeping|blinking|skips|stops|quits|spikes|lags|dropping|draining|dying
      - <gadget>|<service> (just|still) says|reports|complains|claims|shows
      - shuts|turns|switches|cuts|logs (me|itself) off|down|out (by|on|after|randomly|when|every)
      - never <function>|runs|finishes|arrives|completes|fires|ends
      - randomly|intermittently|suddenly|unexpectedly
      - since|after the|an|i|we|my|last (_) update|upgrade|updated|upgraded|upgrading
      - infinite loop
      - keeps|kept (on) _ing
      - keep (on) getting|dropping|disconnecting|restarting|dying|timing|losing|seeing|bouncing|receiving
      - does|do <own>|the|it|this .. keep _ing
      - stopped|stops|quit <function>|after
      - <be>|been|get|gets|getting|got (<degree>|just) (being|been|getting) <refused>
      - shows|showing|displays|appears|says|marked|came|comes (up|back) (as) <refused>|<faulty>
      - <gadget>|<service> (is|are|was|were|went|goes|stays|has|seems|looks) (<degree>|gone) (to) (be) <faulty>|black|full|frozen|slow|weird
      - <be>|went|gone (<degree>) missing
      - <be> (<degree>) bouncing|restarting|rebooting|disconnecting|refusing|rejecting|declining|throwing|spiking|flapping|looping|duplicating|behaving
      - charged|billed|debited|sent|shows|showing|appears|listed|fires|called .. twice
      - overcharged
      - double charged|billed|charge
      - did|does|do <own>|the|it|this .. fail|crash|freeze|hang|break $
      - ^ what (is) went|wrong|going (wrong) (here) $
      - something|it|what went|goes wrong
      - <function>|succeeds|fine ... (,) but not on|in|with|for|when|from|live|locally|anymore|now
      - nothing (is|was|has|gets) happened|changed|<function> $
      - nothing (is|was|has|gets|ever) happens|happening|loads|loading|appears|shows|showing|comes
      - but|is|have|get no sound|audio|signal|internet|wifi|picture|output|power|connection
      - something (is|seems|looks) (<very>) wrong|off|weird|odd
      - take|takes|taking|took forever|ages
      - take|takes|taking so|too long
      - <be>|gets|got|getting (being) cut|logged|kicked|signed off|out
    unless:
      - crash course|diet|test
      - market|car|plane|stock crash+
      - broken down|up into|by
      - you broke
      - i|you|we (have|will|would) never _
      - randomly pick|choose|select|generate|assign
      - the|all|any|for|of failed|failing _s $
      - to be <refused>
      - i|we (have) (just) froze|broke|failed
      - ^ when ... , <change-verb>
      - <person> keeps|kept (on) _ing
      - that|which keeps|is|are|was|were (not) _ing|<refused>|<faulty>
      - i|we am|are signed|logged off
      - you are (<very>) slow
  mishap:
    negatable: true
    not_after: *no-report
    phrases:
      - accidentally|mistakenly|inadvertently (just) (force) <damaged>
      - <damaged> .. (_) (_) by accident|mistake
      - i|we (have) (just) deleted|dropped|wiped|overwrote|overwritten|lost (the|our|my|all) (my|our|of|the|whole|entire) prod|production|everything|backups|data|work
  will not work:
    not_after: *no-report
    phrases:
      - does|do|is|are|will|did|was|were|has|have|would not (<degree>) (seem|appear|be|been|being|getting) (to) (be) <function>
      - not (<degree>) working|loading|responding|starting|connecting|showing|syncing|opening|printing|charging|booting
      - not|never (<degree>) go|goes|going|gone|went|come|came through
      - is|are|does|do|did|will|has|have not (<degree>) doing|do anything
      # In a question the subject comes between: "why isn't my card working?"
      - <auxiliary> not <own>|it|this|these|anything .. <function>
      - why <auxiliary> not the .. <function>
      - can|could not (<degree>) (seem) (to) <function>|pay|use
      - can not (seem) (to) get|make .. (_) to|working|work
      - unable to <function>
    unless:
      - <person> did|do|will|would|am|are|was|were|have not (<degree>) _
      - ^ do not (<degree>) _
      - that|which does|do|will|is|are not _ _
      - so (that) it|they does|do|will not _
      - you|who can|could not _
      - i can not stop
  # These fit any verb, so they are weaker: a message that also asks for something else takes that label.
  cannot do it:
    yields_to: &other-aims [clarification, feedback, exploration, command]
    not_after: *no-report
    phrases:
      - i|we (<degree>) can|could not (<degree>) (seem) (to) _bare _
      - ^ can not (<degree>) _bare
      - why|come can|could not i|we _
      - why can|could i|we not _
      - unable to _bare
      - not (been|being) able to _bare
      - not (<degree>) let|letting|allow+ me|us
      - ^^ never got|received <own>|the|a|an
      - i|we (have|had|do|did|am|are) (<degree>) not|never (<degree>) receive+|see|seeing|gotten|got|get|getting <own>|the|any|a|an
      - tried|trying|try|attempted ... (,) but (it|nothing|still|no|i|the) (still) (<auxiliary>) not|nothing|no|still|says|got|get|gets
    unless:
      - not (<degree>) (seem) (to) <state-of-mind>
      - not see the point|need|appeal|difference|problem
      - &part not (<degree>) get the (_) part|step|bit
  not as expected:
    yields_to: *other-aims
    not_after: *no-report
    phrases:
      - <own>|the _ (_) (_) (still) is|are|was|were|has|have (<degree>) not (<degree>) (be|been|being|getting) _ing|_ed|there|here|visible
      - <own>|the _ (_) (_) (still) does|do|did|will not (<degree>) _bare
      - it|this|they (still|just) does|do|did|will not (<degree>) _bare
      - it|they is|are (<degree>) not (<degree>) _ing|there|here
      - <own> _ (_) (_) is|are|was|were|seems|looks (<degree>) (to) (be) wrong|incorrect|off|<faulty>
      - <own>|the _ (_) (_) never _ed|came|comes|got
      - <be> (<degree>) still pending|waiting|processing|empty|there|_ing|not
      - still (the) same|happens|no|nothing
      - same (exact) error|problem|issue|result|behavior|behaviour
      - still get+|got|see+|have|having|shows|says|gives
      - get+|got|receive+|see+|gave|given|charged (me) (the|a|an) wrong|incorrect|duplicate|unexpected|extra|unknown|strange|weird
      - get+|got|receive+|gave|given|charged (me) less|fewer|more .. than
      - is|are (a|an|some) duplicate|duplicates|unexpected|unknown|extra|strange|weird _
      - i do|did not recognize|recognise|authorize|authorise
      - should (have|be) ... (,) but (it|they|i) (<auxiliary>) not|instead|get|got
      - supposed|expected|expecting ... (,) but
      - when|whenever|time|after i|we ... (,) it|the|nothing (_) (just|always|only|still) _s|not
      - for some reason
      - no luck|avail|effect|success|difference
      - does|did|doing|do nothing
      - ^ (<own>|the) _ (_) <refused> $
      - ^ _bare|_s (is|was) not _ed|_ing $
      - <own>|the _ (_) is|are|was|were (<degree>) wrong|incorrect|late|delayed|overdue $
      - <machine>|it (_) _s|_ed ... instead of
      - <machine>|it just|only|still|always _s
      - ^ now <own>|the (_) _bare _s
      - than it|they should
      - than (i) expected
      - when i|we ... (,) i get|got|see|receive a|an|this|the
    unless:
      - not (<degree>) <state-of-mind>|going|raining|interested|bad
      - that|which|who (<auxiliary>) not _ _
      - <own>|the <relative> (<auxiliary>) (<degree>) not|never _
      - it just|only|still|always <state-of-mind>|is|was|has|depends|seems|means|needs|works|takes
      - ^ <person> (<auxiliary>) not _
  # With no question or request in sight, a statement that something is amiss is most often a fault report.
  something amiss:
    last_resort: true
    not_after: [<condition>, ^ you|your, ^ i (do) (not) think <it>]
    phrases:
      - it|they|there|<machine> (<adverb>) <auxiliary> (<adverb>) not|no
      - ^ <own>|the _ (_) (_) (<adverb>) <auxiliary>|can (<adverb>) not
      - i|we (<adverb>) do|did|can|have (<adverb>) not see|have|get|find|receive+
      - but (<thing>|i|the) (_) (<auxiliary>) not|no|nothing|only|still|never
      - ^ (<own>|the|it) (_) (_) (is|are) still|only|now _s|_ing
      - ^ <own>|the _bare (_bare) _s behind|immediately|after|before|when|twice|off|over
      - <machine>|it|is shows|showing|says|returns|returning|gives|giving|prints|displays|throws
      - ^ (<adverb>) when|after i|we _bare|_ed
      - whenever i|we _
      - ^ i|we (am|are) (<adverb>) see|seeing|get|getting <determiner>|no|two
      - <faulty>|<trouble>|<refused>|regression|nan|undefined|twice|duplicate+|overlap+|weird|slow
    unless:
      - not (<degree>) <state-of-mind>
      - no <trouble>
      - when i|we ... (,) (_) (_) should|want|feel
      - <relative> (<auxiliary>) not|<faulty>
      - i feel+|am (<very>) _
  asks for a diagnosis:
    not_after: [*opening-order, <condition>, ^^ (can|could) (you) fix|solve]
    phrases:
      - troubleshoot+|diagnose
      - ^ (can|could) (you) fix|solve it|this|that (for) (me) $
      - ^ (help) (me) debug
      - what|where am|did i doing|do|go|going wrong
      - what is causing
      - what is wrong here|now|in|on
      - any idea|ideas|clue why
      - anyone|anybody|someone know|knows why
      - why is|does|did|would it (_) (_) <function>|say|saying|do|doing|happen|happening
      - why <auxiliary> it|this|these|the (_) (_) not|still|only|<faulty>|slow
      - why <auxiliary> not it|this|these
      - why is|does|did this|that (keep) happen+
      - having|facing|experiencing|encountering|encountered|hitting|hit|noticed (a|an|some|the|this) (_) <trouble>
      - run+|ran into (a|an|some|the|this) (_) <trouble>
      - there is|are|seems|appears (to) (be) (a|an|some) (_) <trouble> with|in|on|when
      - i|we (have) have|found|got|had (a|an|some) (weird|strange|small|big) <trouble>
      - ^ <trouble> with|when|_ing
      - why is|are|was|were|does|do|did|will|has|have|would (not) <own>
      - why am|was|did|do|have i (not|still) (been|being|keep) get+|got|see+|charged|receive+
      - what (has) happened to <own>
      - what is (going) wrong|up|happening|on with <own>
      - what (did|have) i (do|done) wrong
      - what am i missing
      - how (do|can) (i|we|to) fix|solve|resolve this|it|that
    unless:
      - no|without (any) <trouble>
      - <own> <relative>

clarification:
  asks what was meant:
    phrases:
      - what does|did|is that|this|it (even|actually|supposed) (to) mean
      - what does|is "|'|“ ... mean
      - ^ what mean|means $
      - ^ <asker> ... you (just) said|mentioned|gave|wrote|suggested|meant
      - ^ you (just) mentioned
      - ^ meaning|like|as (what|in) ?
      - are|were you (even) talking|referring about|to
      - are you (even) saying|trying|suggesting|telling
      - so (,) you are saying
      - when you say|said|mention+|wrote
      - clarify|clarification|elaborate|rephrase|restate|eli5|wdym|reiterate
      - explain|simplify|unpack (me) that|it (to) (me) (again|more|differently|further|please|better) $
      - explain|simplify|unpack that|it|this (to) (me) in|like|a|more|better|last|part|step|bit|with|once|one
      - explain your _
      - explain (the) what|why|step|last you|part|<count>
      - expand on
      - that|it (again) in simpler|plain|plainer|simple|layman|other|easier (is) terms|english|words|language
      - like i am 5|five
      - break it|that down
      - be more specific
      - go|run|walk (me) (back) over|through|by that|it|this .. again|slowly|more
      - ^^ huh|eh|what|pardon|sorry|which (me|one|is) (that) ?|??|???
      - ^ (wait) (,) so .. (_) (_) (_) (_) right ?
      - ^ wait|sorry , so|which
      - ^ what did you (just) change|do $
      - ^ does that|this mean
      - ^ what is this|that (_) for|doing $
      - example of that|this $
      - ^^ huh|pardon|what $
      - ^ how so $
      - put|say|word|phrase that|it (a) (bit) more|another|differently|in|simply
      - go into (more) detail
      - more detail|details on|about that|this|point|step
      - what does the|that (last|first|second) part|bit|step|line|sentence
      - ^ come again
      - beg your pardon
      - you (<degree>) mean|meant
      - explain .. (_) again|differently|further
      - ^ (can|could|would|will) (you) (please) explain (that|this|it|yourself|more) (to) (me) (please) $
      - make it|that|this|yourself (a) (bit|little|more) clear|clearer
      - what does|did that|this|it refer|stand to|for $
      - why did|do|would you choose|pick|suggest|say|answer|think|use|recommend
      - what (exactly) are|were you (trying) (to) saying|say|asking|ask|getting|suggesting|implying
    unless:
      - rephrase this|my|the
      - an|too elaborate
      - you are (so) mean
      - <condition> ... you mean|meant
      - know|see|get what you mean
  asks to repeat:
    phrases:
      - say+|tell|speak|explain|hear ... again $
      - <say>|hear|give (me) that|it|this|what|everything .. again
      - <say> that|it over $
      - go|run over|through .. again
      - <say>|hear|go|that ... one more time
      - <say>|hear|go ... once more|again
      - ^ (can|could|would|will) (you) (please) repeat|replay (again) (please) $
      - repeat|replay that|it|yourself|what|your|again|please
      - repeat|replay the|my (last|previous) question|answer|last|part|sentence|thing|instructions|step+|information|options|message|response|number
      - what (did|have) you (have) (just) say|said (just) (now|again|there) $
      - what (_) (did) you (just) tell|told|ask|asked (me) (again) $
      - what was that|it (again) $
      - what was the|that|your last thing|part|answer|sentence|word|question
      - what is|was|were the|that|your .. again $
      - not (<degree>) hear|catch $
      - not (<degree>) hear|catch (up) (with) you|that|what|it|anything
      - i missed that|what|it $
      - i missed what|the you|last
      - ^ one|once more|again (time) $
      - ^^ again (please) $
      - that|it repeated
      - speak|talk (a) (bit|little|more) up|louder|slower|slowly|clearly
      - ^ say|pardon what|me $
    unless:
      - not|never (ever) <say> ... again
      - i|we (have) said|told|asked|read|tried|gave ... again
  does not follow:
    phrases:
      - (am) not following $
      - not sure (that) i follow|understand|understood|get
      - i am|got (a) (bit|little|still|<very>) confused|lost
      - confused about|by
      - you (have) lost me
      - made|makes no sense
      - does|did not make (any|much) sense
      - <it> is|was (<very>|a) (bit) unclear|confusing
      - i (<degree>) do|did|can|could|am|have not (think) (i) (<degree>) understand|understanding|understood|follow|comprehend|grasp
      - ^ do|did|can|could not (<degree>) understand|get (you|that|it|this) $
      - i (<degree>) do|did|am not (<degree>) get|getting it|that|this|what|why|how|you|your
      - *part
      - not (<degree>|so|too) clear (to) me|about|on|what|enough
      - is|was not (<degree>|so|too) clear
      - hard|difficult|trouble (to|time) <grasp> you|that|what|your
      - no idea|clue what you|that
      - not know|sure what you|that (are|just) <say>|means
      - you are (not) confusing|making me|sense
      - ^ confused|confusing|unclear $
    unless:
      # These are about the writer's own problem, not about what was said.
      - not (<degree>) understand|get why|how <own>|i
      - not get it|that|this to

feedback:
  thanks:
    yields_to: [exploration, command, question]
    phrases:
      - thanks|thank|ty|tysm|thankyou|cheers|kudos|gracias|merci|danke|🙏
      - thank you
      - appreciate+|appreciative|grateful|thankful|gratitude
      - much obliged
      - i owe you
    unless:
      - would|should (be) (<very>|greatly|much) appreciate+|grateful
      - thanks to the|a|my
      - no thanks
      - thank you note|card|letter|email|message
  praise:
    yields_to: [command, question]
    phrases:
      - ^ (<very>|much|way|far) <good> (job|work|stuff|one|answer|explanation|catch|call|point|idea|find) $
      - ^ <it> is|was|looks|are|were|reads (<very>|much|way) (a|an) (<very>) <good>
      - ^ (holy|hot) (<curse>) <it> is|was|are|were|looks|sounds (a|an) (so|really|pretty|very|actually|<curse>) <delight> $
      - <work-of-yours> is|was|are|were|looks|reads (<very>) <good>|well|spot
      - you are|were|have (been) (<very>) (a|an|the) (<very>|big|huge|real) <good>|help|lifesaver|genius|star|legend|best|kind
      - ^ you rock|rule
      - you (have) (really) helped|saved|nailed
      - well|nicely done|written|put|explained|said
      - nailed it
      - spot on
      - <it> (really|totally|actually|all) worked|helped|helps
      - <it> fixed|solved|did it|the
      - works|worked|pass|passes perfectly|great|now|beautifully|like|!
      - <be> working now
      - exactly|just what i (was) needed|wanted|need|looking|after|meant|had
      - ^ (<curse>) (i) (<very>) love|like|loved|liked it|this|that|how|the|your
      - ^ (<it>) (is) not (a|too|half) bad
      - did the trick
      - ^ <good>|clever|smart <assistant>|boy|girl $
      - you are|were (<very>) (so) smart|clever|funny|cool|intelligent
      - you (have) did|done|do|doing (a|an|it|that) (<very>) <good>|well
    unless:
      - how|why it (all) works|worked
  criticism:
    not_after: [*opening-order, <condition>]
    phrases:
      - not (quite|exactly|really) what i|we (was|am|just) _
      - ^ (still) not (<degree>) quite|exactly|really|great|helpful|correct|right|true|good $
      - ^ close|almost|better|good|nice|fine (,) but
      - ^ (<it>|the) (_) (is|was|are|looks) (still|now) (a|way|much|far) (bit|little) too _bare
      - your|that|the (last|previous|first|second) <work-of-yours> is|was|are|were (<very>|a|way|far) (bit|little) <bad>|too|not|terrible|awful
      - you are|were (<very>) wrong|mistaken|incorrect
      - you (have) (completely|totally|just) forgot|missed|omitted|misunderstood|misread|misspelled|botched|skipped|ignored|broke|messed|mixed|forgotten
      - you left|made out|a|an|that
      - you (<adverb>) did|have not (<degree>) _
      - you are (<adverb>) not _ing
      - ^ i (<degree>) do|did not (<degree>) like|love it|that|this|how|the|your
      - ^ i prefer+|liked the|your
      - could|should be better|shorter|clearer
      - <part-of-a-draft> (_) is|was|are|feels|sounds|reads|seems (<very>|a|way|still) (bit|little) <bad>|too
      - needs (more) work $
      - missed|misses the point|mark
      - i do not believe|think .. (_) (_) (_) (_) is|are right|correct|accurate
      - ^ (no) (i) (think|believe|guess|am) (afraid) <it> (still|now) is|was|are|looks|seems|sounds (<very>|all|still|a|even) (bit) <bad>|ugly|terrible|awful|horrible
      - ^ (no) (i) (think|believe|guess|am) (afraid) <it> (still) is|was|are|does|did (still) not (<degree>) (seem|look|sound) (a|the) right|correct|true|accurate|helpful|help|it|good|useful|necessary|needed|how
      - mistake|typo|error in your
      - your _ (_) misses|ignores|lacks|omits|contradicts
      - ^ (i) (think) (a) wrong|incorrect|bad (<work-of-yours>|<assistant>|command|one) $
      - you (have|are) got|did|done|doing|understood|heard|answered|_ed .. wrong|wrongly|incorrectly|badly
      - you are (just|only) repeating|contradicting|guessing|lying|hallucinating
      - does|did not answer my|the question
  # A correction usually comes with the order that puts it right, and is still the main thing said.
  correction:
    yields_to: [exploration]
    not_after: [*opening-order, <condition>]
    phrases:
      - ^^ no|nope|nah|wrong (no) (wait) ,|.|!|-|... _
      - ^^ no|nope <thing>|i|you|we|the|not|do|but|just
      - ^^ actually (,) <it> is|was|are|were
      - ^ (<it>) (look+|seem+) (like) you (have) (<adverb>) _ed|did|made|put|took|left|wrote|broke|gave|got|kept _
      - ^ you are|were (<adverb>) supposed|using|doing|making|adding|changing|missing|editing|overcomplicating
      - ^ you keep _ing
      - ^ stop adding|using|making|changing|doing|saying|telling|asking
      - you should|could (not) have _ed|been|done
      - why did|have|would|are you (<adverb>) remove+|delete+|change+|add+|create+|edit+|touch+|put+|not|do
      - ^ i (<adverb>) meant|said|wanted|asked|expected
      - i (<adverb>) told|asked you to|not
      - i did not say|ask|mean|want|tell (for|you) that|this|it|to|so|a|the
      - i never said|asked
      - should be|say|read|have .. , not
      - ^ correction|typo :|,
    unless:
      - meant|wanted to _
      - oh no
      - no (,|.) <asker>|can|could|is|are|thanks|thank|sorry
      - no (,|.) <verb> it|them $$
      - no (,|.) i need|would|will|am|have
      - no (,|.) i do not $
      - i asked for|at|my|them
  remark on the work:
    last_resort: true
    yields_to: [command]
    phrases:
      - ^ that|this|those|these (<adverb>) is|was|are|looks|seems|sounds|feels|reads|does|did _
      - ^ it|they|the (_) (_) looks|look|feels|reads|sounds _
      - ^^ (ok) (,) but _
      - ^ your _ _
      - ^ you (<adverb>) are|do|have|can|_ed _
      - you (just) _ed|put|made|wrote|gave|said
      - ^ i do not think <it>
      - we already _
      - too|bit _bare|_ed
      - <bad>|better|helpful|useful|unnecessary|redundant
    unless:
      - i feel+|am (<very>|much|doing) _ (_)
  refusal:
    max_words: 8
    yields_to: [exploration, command, question]
    phrases:
      - ^^ (hell) no|nope|nah|negative|👎 (thanks|thank) (you) $
      - ^^ absolutely|definitely|certainly not $
      - ^^ not now|yet|that|this (one) $
      - ^^ no way|need $
      - ^ never mind
      - ^ nevermind|nvm
      - ^ scratch|disregard that $
      - ^ i (have) changed my mind
      - ^ i would rather not $
      - ^ i do not think so $
      - ^ i disagree

exploration:
  asks for ideas:
    not_after: [<condition>, ^^ (i) (want) (you) (to) act|pretend|review|add|implement|fix]
    phrases:
      - ideas|suggestions|recommendations|recommendation|suggest|recommend|brainstorm+|inspiration|recs
      - a|any (_) suggestion
      - a|an|any|some (_) (_) idea for|of|on|about
      - good|fun (_) (_) idea $
      - any|some (good|other) tips|advice|thoughts|pointers|alternatives
      - ^ any|some (good|other) options
      - give|show|list|propose (me) .. (_) options|approaches|alternatives
      - what|your (_) thoughts
      - ^ thoughts $
      - what do you think about|of
      - what do you think $
      - what do you think we|i should
      - how can|could|should|might we|i|this|it (be) improve+|approach|structure|design|organize
      - is (there) a|the better|cleaner|simpler|best approach|strategy|design
      - is there a|any|another (better|simpler|other) way (to) (do) (this|it) $
      - what would you do
      - what (_) would|might (it) be like
      - what (else|_s) should|could we _
      - what are|other (my|the|our|some) (other|main|different) options|alternatives|possibilities|choices
      - alternatives to|for
      - different|various|other|possible|alternative|creative|fun ways|approaches|options|strategies|directions|angles
      - pros and cons
      - trade offs
      - tradeoffs
      - come up with (some|a) (few)
      - ^ what if we|you|there|people|humans
      - ^ what else can|could|might|should
      - ^ inspire|surprise me
    unless:
      - is it|that|this a good|fun idea
      - thanks|thank .. (_) suggestion+|recommendation+|ideas
      - that|those|these|the suggestion+|recommendation+|ideas
      - your suggestion|recommendation
      - add|apply|remove|delete|save|send|accept|of .. suggestion+|recommendation+|ideas
  open question:
    phrases:
      - what|which are some
      - name|list (me) some
      - give|show|tell|find me some|a (few) (good|fun|interesting|cool) things|ways|places|options
      - what|where (_) (_) (_) (_) should|could|might|shall i|we <pastime>
      - what|where can i|we <pastime> in|with|for|around|near|at
      - things|stuff|places|sights|activities|something|anything|somewhere|sites .. to do|see|visit|eat|try|go|explore|read|watch|cook|make
      - things|places .. i|we should|can|could <pastime>
      - is there to do|see
      - what|where is a|some good|fun|nice|great|cool
      - tell|give|find|know|need|want (me) (of) a|some|any good|fun|nice|interesting
      - any good|fun|interesting|cool
      - what is|would (be) fun|good|interesting|nice|cool to|for
      - a|some <appealing> (_) (_) dish|dishes|meal|meals|recipe|recipes|book|books|movie|movies|film|show|game|games|hobby|gift|restaurant|project|podcast|place|destination
      - looking for a|some|something new|good|fun|different|interesting|to
      - what to have|make|cook|eat|get for
      - not|no (know|decide|sure|idea|clue) what to <pastime>
      - best|top|popular|fun|good|interesting|cool (tourist) place|places|spots|sights|things|attractions|activities|restaurants|destinations
      - worth seeing|visiting|exploring|reading|trying|learning|watching
      - where (do|should|might|would|could) (i|someone|one) .. start|begin|go
      - how might|could i|we
      - i|we am|are (<very>) bored
    unless:
      - what should i do if|when|about|to
      - what should|can i|we do (now|next|here) $
      - what to do (now|next|here|anymore) $
      - what to do about|without|if|when|after
      - where do|should i go to _
      - what time|day|temperature|size|port|version should i|we _
  curiosity:
    phrases:
      - curious|interested about|in
      - ^ (i) (am) (<very>) curious|interested
      - tell|teach me (more|all|something) about
      - tell me more
      - learn|know|hear|read more about
      - like|love|want|wanna (to) learn|explore
      - ^ (let) (us) explore
      - ^ let us think|talk|discuss about|through
      - help me think|explore|decide|choose|pick
      - (i) (have|am) (been) thinking|wondering|toying|dreaming about|of|with
      - get a feel|sense for|of
      - overview|tour|survey|landscape of
      - dive|dig (deeper) into

command:
  imperative:
    not_in_questions: true
    # What follows an opening question mostly says how to answer it.
    not_after: [^^ how do|can|to|would|does, ^^ what|which is|are|does the|a|an]
    phrases:
      - ^ <verb>
      - ^ <phrasal-verb> (it|them|this|that) up|down|off|out
      - ^ do a|an|the|my|this|that|it|some
      - ^ do not _bare
      - ^ take care of
      - ^ always|never|only|instead|again|sudo|_ly <verb>
      - ^ <good>|cool|yes|yeah|sure|thanks|no (and) (now|then|so|also) (please) <verb> <determiner>|it|them
      - go ahead and _
      - ^ try|continue|see _ing|again|to|with|now|if|this|that|it
    unless:
      - ^ <verb> is|are|was|were|has|had|does|did|will|would|can|should|of|failed|fails|keeps|seems|looks|works|takes|times|from|id|number
      - ^ <verb> :|,|=|(
      - ^ <phrasal-verb>|<other-verb> up|down|off|out|number|id|page|button is|are|was|were|has|of|failed|fails|takes
      - ^ <verb> (_) vs|versus
      - take care|it (easy) $
      - &tell-me (please) tell|show|remind|teach me|us (about) <asker>|when|whether|if
      - &tell-me-the (please) tell me|us the|my|our _
      - &give-me give|find|get|look|check|need|want (me|up|out) the (_) <fact>
      - &find-out (please) find|figure|let (out|me) (know) <asker>|when|whether|if
      - &understand help (me) understand
      - &convert (help) (me) change|convert+ .. <unit>
      - ^ <verb> (<auxiliary>) not _ing|_ed|<function>
      - ^ <verb> (_) <refused>|fails|failed|crashed|crashes $
      - ^ never mind
      - ^ do not know|understand|get|think|care|like|see|have|need|want|mind|you|i|we|they
  polite request:
    phrases:
      - can|could|would|will you please|kindly _
      - can|could you (<adverb>) _bare
      - can|could|shall we (please|<adverb>) _bare <determiner>|it|them
      - would|do you mind _
      - can|could|shall we (please|<adverb>) <verb>
      - you be able|so (kind) (as) to <verb>
      - can|could|may i (please) have|get a|an|some|<count>
      - please|kindly (_) <verb>
      - ^ please|kindly _
      - ^ (_) (_) <verb> (_) (_) (_) (,) please $
      - grateful|appreciate|obliged (it) if you would|could _
      - ^ let us _
      - can|could|would|will you (<adverb>) <verb>|do
      - ^ how|what about we|you <verb>
      - ^ can|could|may i (please) book|order|reserve|request
    unless:
      - *tell-me
      - *tell-me-the
      - *give-me
      - *find-out
      - *understand
      - *convert
      - please|kindly explain|describe|define|advise
      - <asker>|when (_) (_) can|could|would|will|may you|we|i|this|that|it
      - ^ <asker>|when _
      - you (please) know|like|love|think|believe|say|consider|prefer|be|have|feel|see|hear|recommend|explain|describe|define|understand _
      - please|kindly go on|ahead
  states a wish:
    yields_to: [question]
    phrases:
      - need+|want+|like|love you (to) _
      - ^ (i) (think) you (<adverb>) need|have|should|must|can (to) <verb>
      - ^ (i|we) (would|will|am|are|do) (<adverb>) need|needing|want|wanna _
      - ^ (i|we) would|will (<adverb>) like|love|prefer|rather _
      - ^ i|we am|are|was (<adverb>) looking|hoping|searching for|to
      - ^ i am trying to find|book a|an
      - ^ i|we (<adverb>) have|wish to <verb>
      - ^ i|we do|no not|longer need|want _
      - ^ (i) (think) it|this|that|they|we|there should|must (<adverb>|not) _bare _
      - ^ (i) (think) <determiner> _ (_) (_) should|must|needs|need (to) (<adverb>|not) _bare
      - needs|need|has (to) be _ed|set|sent|put|taken|reset|written
      - ^ (it) (is) time to <verb>
      - task|job|goal|step is to _
      - ^ what i want|need is
      - ^ it would be <good> if|to
    unless:
      - *give-me
      - *convert
      - need|want .. <fact> in|of|for
      - need+|want|wanna|like|love (to) know|understand|ask|die|cry
      - should be fine|ok|good|enough|all
  # No list holds every verb, but in English little else opens a clause and is followed by an object.
  bare order:
    not_in_questions: true
    yields_to: [question]
    phrases:
      - ^ _bare the|a|an|my|our|this|these|those|all|every|each|some|any _
      - ^ _bare me|it|them|this|that|everything (up|down|off|out|on|back) $
      - ^ _bare me|it|them to|a|an|the|in|into|with|as|for|from|at
      - ^ nice|cool|great|perfect|yes|yeah _bare a|an|the _
      - ^ lights|light|volume|music|sound|tv|alarm on|off|up|down $
      - ^ _bare up|down|off|out the|a|an|my|our|this|that|all
    unless:
      - ^ <not-a-verb> <determiner>|me|it|them|everything|up|down|off|out
      - ^ _ job|work|<auxiliary>|in|on|for|with a|an|the
      # A second verb makes it a statement: "trouble the page is slow".
      - ^ _bare <determiner>|it (_) (_) <auxiliary>
      - ^ _bare this|all|every|each morning|week|weekend|year|time|day|month
  # An order that starts in mid-clause, or has no verb.
  verb and object:
    last_resort: true
    phrases:
      - <change-verb> <determiner>|it|them
      - add|remove|delete|should|instead
      - ^ git|npm|now|next <verb>|the
      - i|we|to (<adverb>) need|want
      - ^ same|no (thing|need) for|with|to
      - ^ i|we will have|take|go
      - timer|alarm|reminder|table|ticket+|room|reservation for
      - minute|minutes|hour|second timer
    unless:
      - <person>|they|not|to|the|a|<auxiliary> (<adverb>) <change-verb>

question:
  question word:
    phrases:
      - ^ <asker>
      - ^ when <auxiliary>
      - ^ in|at|on|for|to|from|by|of what|which|whom
      - is|are (in) what $
  yes-or-no question:
    phrases:
      - ^ is|are|was|were|am|does|did|has|should|shall|may|might _
      - ^ do|have (not) i|you|we|they|people
      - ^ can|could|will|would (not) i|we|it|they|he|she|the|a|an|my|this|that|there|one|someone|anyone
    unless:
      - can|could|may i (please) have|get a|an|the|some
  asks to be told:
    phrases:
      - *tell-me
      - need|want|like|wanna|love (to) know|understand
      - *tell-me-the
      - *find-out
      - *give-me
      - ^ (can|could|would) (you) (please) explain|define|describe
      - (i) (was|am) wonder|wondering <asker>|when|whether|if
      - difference between
      - not|no know|sure|idea|clue what to do
  question mark:
    max_words: 60
    phrases:
      - "?|??|???|？"
