# Labels are tried in this order, and the first with a match wins. See words.yaml for the notation.
greeting:
  opening hello:
    phrases:
      - ^^ (why) (,) hey|hi|hello|hiya|heya|howdy|greetings|salutations|yo|hullo|hallo|helo|ahoy|g'day|heyy|heyyy|hii|hiii|helloo|hellooo|heyo|👋
      - ^^ hola|bonjour|aloha|namaste|shalom|konnichiwa|sup|wassup|whassup|wazzup|gm
      - ^^ good morning|afternoon|evening
      - ^^ morning|afternoon|evening|mornin (all|everyone|team|there|folks|friend) $
      - ^^ good day
      - ^^ top of the morning
    unless:
      - hello world
      - hi fi|res
      - yo yo
  small talk:
    yields_to: [frustration, troubleshooting, clarification, exploration, command]
    phrases:
      - ^ how are|is|have|has (are) you|things|life|everything|it|tricks (all|been) (<faring>) (up) (<these-days>) $
      - ^ how are|is you|things|life|everything|it (doing|going|feeling) this|with|on|these _ (_) $
      - ^ how you (are|been) (<faring>) (<these-days>) $
      - ^ how is|was|has your day|morning|evening|weekend|week|night (been) (going) (so) (far) (today) $
      - ^ how is|has .. treating you
      - ^ how goes it
      - (i) (would) (want|like|wanna) (to) know|tell|ask (me) how (are) you (are|have) (been) (<faring>) (today) $
      - ^ is|are all|things|everything (going) well|good|ok|alright (with) (you) $
      - (i) hope .. (_) is|are going|treating (you) well
      - (i) hope this (_) finds you well
      - ^ (are) (you) having a good|nice|great day|morning
      - ^ how about you|yourself $
      - ^ look who is back
      - ^ how do you do $
      - ^ how do you feel (today) $
      - ^ what (is) up|new|happening|good|cracking|shaking (with) (you) (today|man|dude|buddy) $
      - ^ what is going on (with) (you) (today) $
      - ^ what have you been up to
      - ^ (are) you (doing|feeling) there|around|awake|well|alright|ok|good (today) ?
      - ^ are you (doing|feeling) there|around|awake|well|alright|ok|good (today) $
      - ^ is everything (going) ok|well|good|alright with you
      - ^ (is) anyone|anybody there|home|here $
      - ^ (it|i) (is|am) (a|so) nice|good|great|pleased|glad|lovely|pleasure to meet|see you
      - make your acquaintance
      - long time no see|talk|chat
      - (i) hope|trust you are (doing|keeping) well
      - (i) hope all is well
      - ^ happy <weekday>
      - ^ i am back $
      - ^ (it) (is) me again $
      - ^ (just) (wanted) (to) saying|say hi|hello $
      - ^ just checking|dropping|stopping in|by $
      - ^ how are you (doing) to day $

farewell:
  goodbye:
    phrases:
      - ^ bye|goodbye|byebye|byee|farewell|adios|adieu|ciao|cheerio|sayonara|toodles|tootles|tata|ttyl|cya|goodnight|gn|gtg|g2g|laters
      - bye|goodbye|goodnight|ttyl|cya|adios (for) (now|then|mate|m8|man|dude|friend|all|everyone) $
      - ^ good bye|night
      - ^ night|nighty (night|all|everyone) $
      - ^ later|peace (out|dude|man|friend) $
      - ^ so long $
      - ^ au revoir
      - ^ hasta la|luego
      - see|catch you (all|guys) (again) later|soon|tomorrow|around|next|then|on|in|<weekday>
      - ^ see you $
      - talk|speak|chat (to|with) (you) (again) later|soon|tomorrow $
      - ^ until|till next|tomorrow|then|later|we (time) (meet) (again) $
      - take care (now|then|friend) $
      - take care of yourself
      - take it easy $
      - ^ (i) (hope) (you) have a good|great|nice|lovely|wonderful|pleasant <day> $
      - wish|wishing|bid you (a) (<good>|pleasant) <day>|farewell|adieu
      - ^ enjoy your|the (rest) (of) (your|the) <day>
      - ^ sleep well|tight
      - ^ over and out
      - (can|could|may) (you|i|we) end|finish|close the|this|our call|chat|conversation $
    unless:
      - say+|said|word|write|translate|mean+|spell|wave|kiss .. bye|goodbye|goodnight|adios
      - farewell party|speech|email|message|card|letter|note|gift
      - goodbye party|speech|email|message|card|letter|note|gift
      - good night is
  leaving:
    yields_to: &requests [frustration, troubleshooting, clarification, exploration, command, question]
    phrases:
      - ^ (i) (really) (have|need|got|must|should|better|had) (got|better) (to) go|run|leave|dash|head (off|out|home) (now) $
      - ^ (i) gotta go|run|head|dash|bounce
      - ^ (i) (am) heading|signing|logging|clocking off|out|home (now|here) (for) (the) (today|tonight|day|night|now) $
      - ^ i am off|out|leaving|going (now|of) (here) $
      - (i) (am) off|going|heading to bed|sleep $
      - ^ i must|should be going|off
      - take my leave
      - ^ that is|will (be) all|everything (i) (needed) $
      - ^ that is|will (be) all|it|everything|enough for today|now|tonight|this|the
      - ^ (i|we) (am|are) (all) done|finished for today|now|tonight|the
      - ^ (let) (us) call|calling it a day|night
      - ^ time to go|leave|head $
      - ^ (i) (am) (going|about|gonna) (to) log|sign|head|clock off|out|home (now|for) (the) (today|night|day) $
      - ^ i will be going|leaving|off (now) $
      - ^ (i) (am) going|have|need to (go) (to) bed|sleep (now) $
      - time|have|want|need|must (to) say bye|goodbye|goodnight|farewell $
      - ^ that is it|all|everything for|from me
      - that|this concludes our|my|the
      - ^ nothing else|more|further (for) (now|today) $
      - ^ no more|further questions $
      - pick this|it (back) up (again) tomorrow|later|next
      - ^ (i) (will) be back later|tomorrow|soon
      - ^ i (will) leave you (to) (it) $
      - ^ (i) (am) wrapping up|turning
      - ^ end (of) (the|this) chat|conversation|call $
      - i do not need anything else|more $
      - ^ i (have) (got) no more|further|other questions $
  glad we talked:
    yields_to: *requests
    phrases:
      - <good>|pleasant|enjoyable|fun|pleasure|enjoyed|glad|loved|liked .. (to) <talk> with|to you
      - <good>|pleasant|enjoyable|fun|pleasure (to) talking|chatting|speaking|chat|talk $
      - enjoyed|loved|liked our|this|the (little) talk|chat|conversation
      - thanks|thank (you) for (the|our) talking|chatting|chat|talk|conversation|speaking
      - glad we (got|could|had) (to|a) talk+|chat+|spoke
      - it is|was|has (been) a pleasure $
      - <good>|pleasant|enjoyable|fun (little) conversation|chat|talk $
      - <good>|pleasure|fun (to) seeing|meeting you $
      - <good>|pleasure|fun .. catching up
      - it was <good>|fun to see|meet you

confirmation:
  go-ahead:
    max_words: 25
    yields_to: &more [frustration, troubleshooting, clarification, feedback, exploration, command, question]
    phrases:
      - ^^ yes|yeah|yep|yup|yea|yess|aye|affirmative|confirmed|approved|agreed|lgtm|👍|✅
      - ^ (sure|yes|yeah) (you) (can|may) (please|kindly) go ahead (and) (do|<verb>) (it|that)
      - ^ (you) (can|may) (please|kindly) proceed
      - ^ continue|confirm|approve $
      - ^ go for it
      - ^ (yes) (please) do it|that|so (then|now|please) $
      - ^ (yes) please do $
      - ^ (yes) let us do|try|go (with|for) it|that|this|ahead
      - ^ (let) (us) go with the|option|your|that|plan|number
      - ^ let us go|proceed $
      - ^ ship|send it $
      - ^ carry on $
      - ^ make it so
      - ^ by all means
      - ^ be my guest
      - ^ i|we (fully|totally|completely|hereby|do) agree|approve|confirm|concur|accept|consent
      - you have my approval|permission|blessing
      - ^ (<it>) (all) sounds|seems (<very>|about) good|great|fine|perfect|right|reasonable|ok|fair|correct
      - ^ (<it>) (all) looks fine|ok|right|correct
      - (looks) works|fine|good|ok for|by|with|to me $
      - sounds like a plan
      - ^ <it> would|will be (<very>) <good>|fine|ok
      - ^ that will do $
      - ^ green light
      - i|we have no objection|objections
      - ^ (that) (is) fine by|with me
      - ^ go on $
      - ^ keep going $
      - ^ (let) (us) (just) do|try that|it then $
      - ^ i|we (would) (really) like|love that|to $
      - ^ <it> is (<very>) ok|alright|fine (with|by|for) (me) $
  agreement:
    max_words: 12
    yields_to: *more
    phrases:
      - <it> is|are|was|seems|appears|sounds|would|will|must (to) (be) (a) (for) (sure|<very>|100) <right> $
      - ^ (<very>) true|correct|right|exactly|precisely|indeed|absolutely|definitely|certainly|totally $
      - you are (<very>) right|correct
      - <it> is|would (be) a (definite|big|clear) fact|yes $
      - <it> is not false|wrong|incorrect $
      - ^ i am sure|certain|positive|in|ok|good (with|of) (that|it) $
      - ^ you are not wrong
      - ^ (i) (can) confirm
      - ^ without a doubt
      - <it> is a true|correct statement
      - <it> is (exactly) it|how (it) (is) $
      - that is the one $
      - the|my answer is yes
      - i (would) say|think|believe|guess|suppose|vote yes|so $
      - ^ you got it|that (right) $
      - ^ that works $
      - ^ that checks out
      - ^ (<it>) (is) (<very>) (all) correct|confirmed $
      - ^ i (think|guess|suppose|believe) <it> is|was (<very>) right|correct|true|fine|ok $
      - ^ (i) (<very>) agree $
      - ^ you have a point
  acknowledgement:
    max_words: 8
    yields_to: *more
    phrases:
      - ^^ ok|sure|alright|fine|cool|understood|noted|roger|gotcha|acknowledged|deal|mhm|okie|righto|aight|y|👌 (then|thing|that|dokey|dokie|cool|sure|good|great|fine|yes) $
      - ^ (ok) got it $
      - ^ all right|good $
      - ^ very well $
      - ^ of course $
      - ^ for sure $
      - ^ (sure) why not $
      - ^ uh huh
      - ^ fair enough
      - ^ copy that
      - ^ will do $
      - ^ you bet $
      - ^ duly noted
      - ^ no problem|objection|objections|doubt $
      - ^ i see|understand (now) $
      - ^ (that) makes sense (now) $
      - ^ 10 4 $
      - ^ (now) i (think) (i) get|got|understand (it|that|you) (now) $
      - ^ i (think) (i) get|understand|see .. now $

frustration:
  no progress:
    phrases:
      - same (exact|damn|old) error|problem|issue|mistake $
      - same (exact|damn|old) error|problem|issue|mistake|thing|answer again|and|as|every|over
      - still not working $
      - still does|did|is|will not work|working $
      - still broken|wrong|nothing $
      - nothing (ever|is) works|worked|helps|helped|working
      - nothing (you|i) _ works|worked|helps
      - never works
      - tried everything
      - i give up
      - back to square one
      - where we|i started
      - getting (us|me) nowhere
      - going (around|round) in circles
      - here we go again
      - not (this) again
      - why does|do|will .. never|ever work+
      - now it is (even) worse
      - made it|things (even) worse
  blame:
    yields_to: [command]
    phrases:
      - i (have) already told|said|tried|explained
      - i (have) told you
      - told|asked|said|explained .. <count> times
      - how many (more) times do|must|have i
      - how hard can|is it
      - are|did|do|can you even listen+|read+|understand|paying|look+
      - ^ are you even trying
      - are you kidding|serious|joking|deaf|blind|stupid (me)
      - you (have) (got) must|to|gotta be kidding|joking
      - you (are|do|did) (just|clearly|still) not (even) listen+|helping
      - you never listen
      - you keep ignoring|using|giving|repeating|making|saying|getting|telling|forgetting
      - why can not you just
      - why is this|it|everything (always) so hard|difficult|complicated
      - why does|will nothing|this (_) ever|always
      - what is wrong with you
      - thanks for nothing
      - (what) (a) waste|wasted|wasting (of) .. time|hour|hours|day|afternoon|morning|evening
      - a (total|complete) waste $
      - ^ oh (,) (just) great|wonderful|fantastic|brilliant|lovely|joy , another|now|more|yet
      - (that) does not (even) help
      - every time i|you .. (_) (_) wrong|breaks|worse|fail+
      - ^ omg|just (just) stop (it) (already) $
      - ^ stop (it) already $
      - <ordinal> time (that|now) i|we (am|are|have) (had|having) (to) ask+|tell+|told|say+|said|explain+|repeat+|report+
      - <ordinal> time (that|now) you (have) got|gave|given|ignored|forgot|forgotten|made|missed|done
      - ^ for the <ordinal>|last time $
      - i keep (on) asking|telling you|for
      - i (have) (already) asked (you) (this|that) twice
      - what a load|pile|piece of
      - what a joke|mess|nightmare|disaster $
      - you are no help
      - ^ (wow) (,) (<very>) helpful|useful|great . not $
      - you are (<very>|being|so) (a|an|the) (<very>|<curse>) <insult>
      - ^ you (<curse>) <insult>
      - <insult>|<curse> <assistant> $
      - the worst|dumbest|stupidest .. ever
      - you (<very>|are) annoy+|irritate+|frustrate+|bore|disgust+ me
      - hate you
      - fuck|screw|damn|sod|piss|bugger you|off
      - you are fired
      - ^ (why) are you (<very>|so|an|a) <insult>
      - you are a waste
      - you (are) make|making no sense
  dismissal:
    phrases:
      - shut (the) (<curse>|hell) up
      - go to hell
      - ^ go away $
      - ^ get lost $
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
      - this|it is (<very>|a|total|complete) garbage|rubbish|trash|nonsense|stupid|joke|nightmare|insane|awful|horrible|impossible
      - fed up
      - sick|tired (and) (tired) of
      - drive+ me (absolutely) crazy|nuts|mad|insane|up
      - had enough|it (of|with) $
      - i am (so|just) done|over with|this|it
      - i am so done
      - i can not take|stand|deal|believe (with) this|it
      - losing|lost my mind|patience
      - wit|wits (is) end
      - tearing|pulling my hair
      - about|want|going|ready to scream|throw|cry|lose
      - for (the) crying|god|gods|goodness|heaven|christ|love (is) out|sake|of
      - give me a break
      - screw|forget this|it $
      - the worst $
      - i am (<very>) disappointed|dissatisfied|displeased|upset
      - i can not believe how|this|that|you
      - i am (so) over it|this
      - had it with
      - killing me
      - <be> a (complete|total|absolute) joke|disaster|nightmare|disgrace
      - what (a|utter|complete|absolute) nonsense|rubbish|garbage|crap|bullshit
      - ^ (i) hate this|it|that
  outburst:
    yields_to: [troubleshooting, clarification, feedback, exploration, command, question]
    phrases:
      - ugh|ughh|ughhh|urgh|argh|arghh|aargh|aaargh|grr|grrr|gah|sigh|smh|wtf|ffs|<curse>|stupid|😡|😠|🤬|😤
      - ^ (oh) come on $
      - ^ seriously $
      - ^ what the hell|heck|fuck $
      - ^ nonsense|rubbish|garbage|boo|boring|idiot|moron $
    unless:
      - <curse> (,) (<it>|you) (is|was|are|were|looks|sounds) (a|an) (so|really|pretty|very|actually) <delight>
      - <curse> (,) i love|like it|this|that|you
      - <curse> love

troubleshooting:
  error report:
    negatable: true
    in_quotes: true
    phrases:
      - error|errors|errored|erroring|traceback|stacktrace|segfault+|errno|bsod|deadlock+|oom|exception
      - stack trace
      - segmentation fault
      - core dump|dumped
      - kernel panic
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
      - time out on|in|when|after
      - exit+ (with) code|status _
      - get+|got|return+|give+|throw+|show+|with|seeing (me) (a|an) (http) <status-code>
      - bad gateway
      - merge conflict
      - is undefined|null $
    unless:
      - error|exception handling|handler+|boundary|boundaries|rate|budget|bar|bars|margin|correction|type+|class|classes|hierarchy|page+|log|logs|logging
      - error|errors|exception (is|are|has|have) (now|all) gone|fixed|resolved|disappeared|went
      - fixed|solved|resolved|cleared the|that|my error|errors
      - and|of|standard|human|squared error
      - spelling|grammar|grammatical|typing|factual error|errors
      - an|the exception to|of
      - handle|catch|raise|log|count|list|find|for|custom (a|an|the|all|any) error|errors|exception
      - ^ what is a|an _ (_) $
      - difference between .. (_) error|errors|exception
      - i|we have not found
      # A fault that is imagined, or is part of something to be made, is not a report.
      - &imagined <condition> ... error|errors|exception|fail+|crash+|hangs|broken|disappeared|vanished
      - &to-be-made ^ (can|could|would) (you) (please) <produce> ... error|errors|exception|fail+|crash+|broken
      - should|must (not) raise|throw|return|show|print|log .. error|errors|exception
      - trial and error
  pasted error:
    shape: exception
    in_quotes: true
  pasted log:
    shape: log line
    in_quotes: true
  malfunction:
    negatable: true
    phrases:
      - crash+|broken|broke|fails|failed|failing|freezes|froze|hangs|glitch+|malfunction+|buggy|corrupted|corrupt|flicker+|overheat+|stutter+|laggy|unresponsive|unreachable|hacked|flaky|outage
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
      - build+|ci|pipeline+|test+|check+|suite is|are|went|turned (still|all|now) red
      - locked out
      - used to work
      - worked (fine) yesterday|before|until|earlier
      - works|pass|passes (fine) locally
      - at 95|96|97|98|99|100 %
      - used to be|take fast|instant|fine|quick|seconds
      - <gadget>|<service> .. exits|terminates|dies|died|drops|drains|restarts|reboots|disconnects|stalls|leaks|leaking|beeps|beeping|blinking|skips|stops|quits|spikes|lags|dropping|draining|dying
      - <gadget>|<service> (just|still) says|reports|complains|claims|shows
      - shuts|turns|switches|cuts|logs (me|itself) off|down|out (by|on|after|randomly|when|every)
      - never <function>|runs|finishes|arrives|completes|fires|ends
      - make|makes|making a|an (_) (_) noise|sound
      - randomly|intermittently|suddenly|unexpectedly
      - since|after the|an|i|we|my|last (_) update|upgrade|updated|upgraded|upgrading
      - paper jam
      - infinite loop
      - keeps|kept (on) _ing
      - keep (on) getting|dropping|failing|disconnecting|restarting|dying|timing|losing|seeing|bouncing|receiving
      - stopped|stops|quit <function>
      - <be>|been|get|gets|getting|got (<degree>|just) (being|been|getting) <refused>
      - shows|showing|displays|appears|says|marked|came|comes (up|back) (as) <refused>|<faulty>
      - <gadget>|<service> (is|are|was|were|went|goes|stays|has|seems|looks) (<degree>|gone) (to) (be) <faulty>|black|full|frozen|slow|weird
      - <be>|went|gone (<degree>) missing
      - <be> (<degree>) bouncing|restarting|rebooting|disconnecting|refusing|rejecting|declining|throwing|spiking|flapping|looping|duplicating|behaving
      - charged|billed|debited|sent|shows|showing|appears|listed|fires|called .. twice
      - double charged|billed|charge
      - overcharged
      - did|does|do <own>|the|it|this .. fail|crash|freeze|hang|break $
      - ^ what (is) went|wrong|going (wrong) (here) $
      - something|it|what went|goes wrong
      - <function>|succeeds|fine ... (,) but not on|in|with|for|when|from|live|locally|anymore|now
      - nothing (is|was|has|gets) happened|changed|<function> $
      - nothing (is|was|has|gets|ever) happens|happening|loads|loading|appears|shows|showing|comes
      - ^ (there|i|we) (is|have|get|got|still) no sound|audio|signal|internet|wifi|picture|video|output|power|display|connection
      - no sound|audio|signal|internet|picture|video|output|power|display|connection from|on|after|since|when|at|in
      - something (is|seems|looks) (<very>) wrong|off|weird|odd
      - take|takes|taking|took forever|ages
      - take|takes|taking so|too long
      - <be>|gets|got|getting (being) cut|logged|kicked|signed off|out
    unless:
      - crash course|diet|test
      - market|car|plane|stock crash+
      - broken down|up into|by
      - water|it freezes at
      - you broke
      - <fiction> about .. broken|crash+|failing|failed
      - i|you|we (have|will|would) never _
      - pick|choose|select|generate|shuffle|sort .. randomly
      - randomly pick|choose|select|generate|assign
      - shut|scale|take|tear|turn|slow|bring|write|break|spin|scroll (the|my|our|this) _ down
      - the|all|any failed|failing _
      - *imagined
      - *to-be-made
      - <condition> ... <refused>|<faulty>|twice|long|forever
      - when a|an .. <refused>
      - i|we (have) (just) froze
      - i|we (have) (just) broke up
      - <person> keeps|kept (on) _ing
      - that|which keeps|is|are|was|were (not) _ing|<refused>|<faulty>
      - i|we am|are signed|logged off
  mishap:
    negatable: true
    phrases:
      - accidentally|mistakenly|inadvertently (just) (force) <damaged>
      - <damaged> .. (_) (_) by accident|mistake
      - i|we (have) (just) deleted|dropped|wiped|overwrote|overwritten|lost (the|our|my|all) (my|our|of|the|whole|entire) prod|production|everything|backups|data|work
      - i|we (have) (just) <damaged> (to) the wrong <jargon>|<jargon-hint>|file+|folder+|disk|drive
    unless:
      - if|unless|whether|case .. accidentally|mistakenly|inadvertently|<damaged>
  will not work:
    phrases:
      - does|do|is|are|will|did|was|were|has|have|would not (<degree>) (seem|appear|be|been|being|getting) (to) (be) <function>
      - not (<degree>) working|loading|responding|starting|connecting|showing|syncing|opening|printing|charging|booting
      - not|never (<degree>) go|goes|going|gone|went|come|came through
      - is|are|does|do|did|will|has|have not (<degree>) doing|do anything
      - ^ (it) no work|works|working|worky $
      # In a question the subject comes between: "why isn't my card working?"
      - <auxiliary> not <own>|it|this|these|anything .. <function>
      - why <auxiliary> not the .. <function>
      - why <auxiliary> <own>|the|it|this .. not <function>
      - can|could not (<degree>) (seem) (to) <function>|pay|use
      - can not (seem) (to) get|make .. (_) to|working|work
      - can not get in|into|past|online
      - unable to <function>
    unless:
      - <person> did|do|will|would|am|are|was|were|have not (<degree>) _
      - ^ do not (<degree>) _
      - <condition> ... not (<degree>) (be|been) _
      - that|which does|do|will|is|are not _ _
      - so (that) it|they does|do|will not _
      - ^ (can|could|would) (you) (please) <produce> ... not _
      - you|who can|could not _
  # These fit any verb, so they are weaker: a message that also asks for something else takes that label.
  cannot do it:
    yields_to: &other-aims [clarification, feedback, exploration, command]
    phrases:
      - i|we (<degree>) can|could not (<degree>) (seem) (to) _bare _
      - ^ can not (<degree>) _bare
      - why|come can|could not i|we _
      - why can|could i|we not _
      - unable to _bare
      - not (been|being) able to _bare
      - not (<degree>) let|letting|allow+ me|us
      - i|we (have|had|do|did|am|are) (<degree>) not|never (<degree>) receive+|see|seeing|gotten|got|get|getting <own>|the|any|a|an
      - tried|trying|try|attempted ... (,) but (it|nothing|still|no|i|the) (still) (<auxiliary>) not|nothing|no|still|says|got|get|gets
    unless:
      - not (<degree>) (seem) (to) <state-of-mind>
      - <condition> .. not|unable _
      - not see the point|need|appeal|difference|problem
  not as expected:
    yields_to: *other-aims
    phrases:
      - <own>|the _ (_) (_) (still) is|are|was|were|has|have (<degree>) not (<degree>) (be|been|being|getting) _ing|_ed|there|here|visible
      - <own>|the _ (_) (_) (still) does|do|did|will not (<degree>) _bare
      - it|this|they (still|just) does|do|did|will not (<degree>) _bare
      - it|they is|are (<degree>) not (<degree>) _ing|there|here
      - <own> _ (_) (_) is|are|was|were|seems|looks (<degree>) (to) (be) wrong|incorrect|off|<faulty>
      - <own>|the _ (_) (_) never _ed|came|comes|got
      - <be> (<degree>) still pending|waiting|processing|empty|there|showing|happening
      - still (get+|got|see+|have|having|shows|showing) the same
      - get+|got|receive+|see+|gave|given|charged (me) (the|a|an) wrong|incorrect|duplicate|unexpected|extra|unknown|strange|weird
      - get+|got|receive+|gave|given|charged (me) less|fewer|more .. than
      - is|are (a|an|some) duplicate|duplicates|unexpected|unknown|extra|strange|weird _
      - i do|did not recognize|recognise|authorize|authorise
      - should (have|be) ... (,) but (it|they|i) (<auxiliary>) not|instead|get|got
      - supposed|expected|expecting ... (,) but
      - ^ instead (,) it|i _s|_ed|get|got
      - it|this (only|just|always|still) returns|prints|outputs|throws|says|gives .. instead
      - when|whenever|time i|we ... (,) it (just|always|only|still) says|shows|gives|returns|throws|goes|closes|stops|breaks|hangs
      - for some reason
      - no luck|avail|effect|success
      - does|did|doing|do nothing
      - ^ (<own>|the) _ (_) <refused> $
      - ^ _bare|_s (is|was) not _ed|_ing $
      - <own>|the _ (_) is|are|was|were (<degree>) wrong|incorrect|late|delayed|overdue $
      - <machine>|it (_) _s|_ed ... instead of
      - <machine>|it just|only|still|always _s
      - <machine>|it _s as soon as
      - <machine>|it _s (_) whenever|every|when (time) i|we
      - ^ now <own>|the (_) _bare _s
      - than it|they should
      - than (i) expected
      - <own>|the _ (_) in|on|from|for|of|to <own>|the _ (_) does|do|did|will|is|are|has|have not _
      - when i|we ... (,) i get|got|see|receive a|an|this|the
    unless:
      - not (<degree>) <state-of-mind>|going|raining|interested|bad
      - <condition> ... not (<degree>) (be|been) _
      - that|which|who (<auxiliary>) not _ _
      - <own>|the <relative> (<auxiliary>) (<degree>) not|never _
      - it just|only|still|always <state-of-mind>|is|was|has|depends|seems|means|needs|works|takes
      - <condition> ... nothing|wrong|incorrect|late|delayed|instead
      - ^ <person> (<auxiliary>) not _
      - ensure|insure|sure|so (that) ... not _
  asks for a diagnosis:
    phrases:
      - troubleshoot+|diagnose
      - ^ (help) (me) debug
      - what am i doing wrong
      - what is causing
      - what is wrong (here|now) $
      - what is wrong in|on
      - any idea|ideas|clue why
      - anyone|anybody|someone know|knows why
      - why is|does|did|would it (_) (_) <function>|say|saying|do|doing|happen|happening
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
      - how (do|can) (i|we|to) fix this|it|that
    unless:
      - <condition> ... <trouble>
      - no|without (any) <trouble>
      - <own> <relative>

clarification:
  asks what was meant:
    phrases:
      - what does|did that|this|it (even|actually) mean
      - what is that supposed to mean
      - ^ meaning (what) ?
      - are|were you (even) talking|referring about|to
      - are you (even) saying|trying
      - when you say|said|mention+|wrote
      - clarify|clarification|elaborate|rephrase|restate|eli5|reiterate
      - explain|simplify|unpack (me) that|it (to) (me) (again|more|differently|further|please|better) $
      - explain|simplify|unpack that|it|this in|like|a|more|again|differently|last|part|step|bit|with|once|one
      - explain your|what you|last|previous|reasoning|answer
      - expand on
      - that|it (again) in simpler|plain|plainer|simple|layman|other|easier (is) terms|english|words|language
      - ^ in simpler|plain|plainer|simple|layman (is) terms|english|words|language (please) $
      - like i am 5|five
      - dumb it|that down
      - break it|that down
      - be more specific
      - go (back) over that|it|this $
      - go|run|walk (me) (back) over|through|by that|it|this .. again|slowly|more
      - ^ huh|eh|what|pardon|sorry|wut|wat (me) ?|??|???
      - ^^ huh|pardon|what $
      - ^ how so $
      - so (,) you are saying
      - you (just) said|mentioned|wrote (it|that|this) above|earlier|before
      - put|say|word|phrase that|it (a) (bit) more|another|differently|in|simply
      - go into (more) detail
      - more detail|details on|about that|this|point|step
      - ^ (sorry) (,) which (one) ?
      - ^ meaning $
      - what is meant by that|this
      - what does the|that (last|first|second) part|bit|step|line|sentence
      - ^ come again
      - beg your pardon
      - you (<degree>) mean|meant
      - explain .. (_) again|differently|further
      - explain|define|describe .. what you (just|have) <say>
      - explain|describe (it|that|this) (to) (me) (a) (bit|little) more|better|clearly|simply|properly
      - ^ (can|could|would|will) (you) (please) explain (that|this|it|yourself|more) (to) (me) (please) $
      - make it|that|this|yourself (a) (bit|little|more) clear|clearer
      - be (a) (bit|little) (more) clear|clearer|precise $
      - <say> (me|it|that) (a) (bit|little) more clearly|simply|slowly
      - what does|did that|this|it refer|stand to|for $
      - simplify|unpack|expand|justify your (last|previous) answer|reply|response|explanation|point
      - why did you choose|pick|suggest|say|answer|think|do
      - what (exactly) are|were you (trying) (to) saying|say|asking|ask|getting|suggesting|implying
      - why did|do|would you say that|so|this
      - what (_) (_) you (just) <say> (just) now|earlier|before
      - ^ (i) (need|want|would) (like) (some|a) (bit|little) more|further detail|details|explanation|clarity (please) $
      - ^ such as (what) ?
      - ^ like what $
      - ^ as in ?
      - ^ in what way|sense $
    unless:
      - rephrase this|my|the
      - an|too elaborate
      - you are (so) mean
      - <condition> ... you mean|meant
      - know|see|get what you mean
      - clarify (the) butter
  asks to repeat:
    phrases:
      - say+|tell|speak|explain|hear ... again $
      - <say>|hear|give (me) that|it|this|what|everything .. again|over
      - go|run over|through .. again
      - <say>|hear|give|go ... one more time
      - <say>|hear|give|go ... once more|again
      - can|could|would|will you .. (_) one more time
      - ^ (can|could|would|will) (you) (please) repeat|replay (again) (please) $
      - repeat|replay that|it|yourself|what|your|again|please
      - repeat this|all|everything (again|please) $
      - repeat|replay the|my (last|previous) question|answer|last|part|sentence|thing|instructions|step+|information|options|message|response|number
      - repeat .. for me
      - that|it repeated
      - mind repeating|saying
      - what (did|have) you (have) (just) say|said (just) (now|again|there) $
      - what (did) you (just) tell|told|ask|asked me $
      - what was that|it (again) $
      - what was that|it|the (_) you (just) <say>
      - what was the|that|your last thing|part|answer|sentence|word|question
      - what is|was|were the|that|your .. again $
      - not (<degree>) hear|catch $
      - not (<degree>) hear|catch (up) (with) you|that|what|it|anything
      - i missed that|what|it $
      - i missed what|the you|last
      - ^ one more time $
      - ^ once more|again $
      - ^ again (please) $
      - speak|talk (a) (bit|little|more) up|louder|slower|slowly|clearly
      - ^ louder|slower (please) $
      - ^ say what
      - ^ pardon me $
      - you to repeat $
      - i was not listening|paying
    unless:
      - not|never (ever) <say> ... again
      - i|we (have) said|told|asked|read|tried|gave ... again
      - i will say it again
  does not follow:
    phrases:
      - (am) not following $
      - not sure (that) i follow|understand|understood|get
      - i am|got (a) (bit|little|still|<very>) confused|lost
      - confused about|by
      - you (have) lost me
      - made|makes no sense
      - does|did not make (any|much) sense
      - over my head
      - <it> is|was (<very>|a) (bit) unclear|confusing
      - i (<degree>) do|did|can|could|am|have not (<degree>) understand|understanding|understood|follow|comprehend|grasp
      - ^ do|did|can|could not (<degree>) understand $
      - ^ do|did|can|could not (<degree>) understand|get you|that|it|what|this
      - i (<degree>) do|did|am not (<degree>) get|getting it|that|this|what|why|how|you|your
      - not (<degree>|so|too) clear (to) me|about|on|what|enough
      - <it> is|was not (<degree>|so|too) clear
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
      - ^ ta $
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
      - ^ (holy|hot) <curse> (,) (you) (are) (so|really) <delight> $
      - ^ (holy|hot) <curse> i love|like it|this|that
      - <work-of-yours> is|was|are|were|looks|reads (<very>) <good>|well|spot
      - you are|were|have (been) (<very>) (a|an|the) (<very>|big|huge|real) <good>|help|lifesaver|genius|star|legend|best|kind
      - ^ you rock|rule
      - you (have) (really) helped|saved|nailed
      - well done|written|put|explained|said
      - nicely done|put|explained
      - ^ bravo|lifesaver|genius
      - nailed it
      - spot on
      - <it> (really|totally|actually|all) worked|helped|helps
      - <it> fixed|solved|did it|the
      - works|worked perfectly|great|now|beautifully|like
      - <be> working now
      - exactly|just what i (was) needed|wanted|need|looking|after|meant|had
      - ^ (i) (<very>) love|like|loved|liked it|this|that|how|the|your
      - ^ (<it>) (is) not (a|too|half) bad
      - 10 / 10
      - glad you (could) help+|were
      - could not have done it without
      - made my day
      - did the trick
      - ^ <good>|clever|smart <assistant>|boy|girl $
      - you are|were (<very>) (so) smart|clever|funny|cool|intelligent
      - you (have) did|done|do|doing (a|an|it|that) (<very>) <good>|well
      - ^ wow $
    unless:
      - how|why it (all) works|worked
  criticism:
    phrases:
      - not (quite|exactly|really) what i (was) asked|wanted|meant|needed|looking|had|expected
      - ^ not quite|exactly|really|great|helpful $
      - ^ close|almost|better|good|nice|fine (,) but
      - ^ (<it>) (is|was) (a|way|much|far) (bit|little) too long|short|formal|casual|wordy|verbose|vague|technical|complicated|stiff|generic|detailed|much|many|simple|dry|salesy
      - your|that|the (last|previous|first|second) <work-of-yours> is|was|are|were (<very>|a|way|far) (bit|little) <bad>|too|not|terrible|awful
      - you are|were (<very>) wrong|mistaken|incorrect
      - you (have) (completely|totally|just) forgot|missed|omitted|misunderstood|misread|misspelled|botched|skipped|ignored|broke|messed|mixed|forgotten
      - you left|made out|a|an|that
      - you did not include|answer|mention|follow|address|add
      - ^ i do|did not like|love it|that|how|the|your
      - ^ i prefer+|liked the|your
      - out of date
      - could be better|shorter|clearer
      - <part-of-a-draft> (_) is|was|are|feels|sounds|reads|seems (<very>|a|way|still) (bit|little) <bad>|too
      - needs (more) work $
      - missed|misses the point|mark
      - i do not believe|think .. (_) (_) (_) (_) is|are right|correct|accurate
      - ^ (no) (i) (think|believe|guess|am) (afraid) <it> is|was|are|looks|seems|sounds (<very>|all|still|a) (bit) <bad>
      - ^ (no) (i) (think|believe|guess|am) (afraid) <it> is|was|are not (<degree>) (a|the) right|correct|true|accurate|helpful|it|good|useful
      - ^ (i) (think) (a) wrong|incorrect|bad (<work-of-yours>|<assistant>|command|one) $
      - ^ not (<degree>) correct|right|true|good $
      - you (have|are) got|did|done|doing|understood|heard|answered|_ed .. wrong|wrongly|incorrectly|badly
      - you are (just|only) repeating|contradicting|guessing|lying|hallucinating
      - you did|do|have not (<degree>) understand|understood|answered|get (me|it|my)
      - does|did not answer my|the question
    unless:
      - if|whether|when|unless .. out of date
  correction:
    yields_to: [exploration, command, question]
    phrases:
      - ^^ actually|no|nope (,) that|it|the|this|those
      - should be|say|read|have .. , not
      - ^ (no) i (actually|really) meant
      - ^ i mean _ (_) (_) , not
      - ^ i said .. , not
      - ^ my mistake|bad|fault $
      - ^ correction|typo :|,
      - i did not say|ask|mean|want|tell (for|you) that|this|it|to|so
      - i never said|asked
      - ^ no (,) i said|asked|wanted
    unless:
      - meant to ask|tell|mention
  refusal:
    max_words: 8
    yields_to: [exploration, command, question]
    phrases:
      - ^^ (uhh|umm) no|nope|nah|negative|👎 (thanks|thank) (you) $
      - ^^ absolutely|definitely|certainly not $
      - ^^ not now|yet|that|this (one) $
      - ^^ no way|need $
      - ^ never mind
      - ^ nevermind|nvm
      - ^ scratch|disregard that $
      - ^ forget i asked|said
      - ^ i (have) changed my mind
      - ^ i would rather not $
      - ^ i do not think so $
      - ^ i disagree

exploration:
  asks for ideas:
    phrases:
      - ideas|suggestions|suggestion|recommendations|recommendation|suggest|recommend|brainstorm+|inspiration|recs
      - a|an|any|some (_) (_) idea for|of|on|about
      - good|fun (_) (_) idea $
      - any|some (good) tips|advice|thoughts|pointers|alternatives|options
      - what|your (_) thoughts
      - what do you think about|of
      - what are|other (my|the|our|some) (other|main|different) options|alternatives|possibilities|choices
      - alternatives to|for
      - different|various|other|possible|alternative|creative|fun ways|approaches|options|strategies|directions|angles
      - pros and cons
      - trade offs
      - tradeoffs
      - come up with (some|a) (few)
      - what is out there
      - ^ what if
      - ^ what else can|could|might
      - ^ inspire|surprise me
    unless:
      - is it|that|this a good|fun idea
      - thanks|thank .. (_) suggestion+|recommendation+|ideas
      - your|that suggestion|recommendation
      - add|apply|remove|delete|save|send|accept|of .. suggestion+|recommendation+|ideas
  open question:
    phrases:
      - what|which are some
      - name|list (me) some
      - give|show|tell|find me some|a (few) (good|fun|interesting|cool) things|ways|places|options
      - what|where (_) (_) (_) (_) should|could|might|shall i|we <pastime>
      - what|where can i|we do|see|visit|make|cook|build|go|explore|eat in|with|for|around|near|at|on|while|this|when
      - things|stuff|places|sights|activities|something|anything|somewhere|sites .. to do|see|visit|eat|try|go|explore|read|watch|cook|make
      - things|places .. i|we should|can|could <pastime>
      - is there to do|see
      - ^ what to do|see|eat|cook|make|read|watch
      - what|where is a|some good|fun|nice|great|cool
      - tell|give|find|know|need|want (me) (of) a|some|any good|fun|nice|interesting
      - any good|fun|interesting|cool
      - what is|would (be) fun|good|interesting|nice|cool to
      - a|some <appealing> (_) (_) dish|dishes|meal|meals|recipe|recipes|book|books|movie|movies|film|show|game|games|hobby|gift|restaurant|project|podcast|place|destination
      - looking for a|some|something new|good|fun|different|interesting|to
      - what|which (_) (_) (_) can|do i|we|people|tourists do|see|visit (for) (fun) in|at|around|near
      - what to have|make|cook|eat|get for
      - not|no (know|decide|sure|idea|clue) what to <pastime>
      - for fun in|around|near
      - best|top|popular|fun|good|interesting|cool (tourist) place|places|spots|sights|things|attractions|activities|restaurants|destinations
      - tourist attractions|spots|sites
      - worth seeing|visiting|exploring|reading|trying|learning|watching
      - where (do|should|might|would|could) (i|someone|one) .. start|begin|go
      - how might|could i|we
      - i|we am|are (<very>) bored
    unless:
      - what should i do if|when|about|to
      - what should|can i|we do (now|next|here) $
      - what to do (now|next|here|anymore) $
      - what to do about|without|if|when|after
      - what to do with myself
      - where do|should i go to _
      - what time|day|temperature|size|port|version should i|we _
  curiosity:
    phrases:
      - curious about
      - ^ (i) (am) (<very>) curious|interested
      - interested in
      - tell|teach me (more|all|something) about
      - tell me more
      - learn|know|hear|read more about
      - like|love|want|wanna (to) learn|explore
      - ^ (let) (us) explore
      - ^ let us think|talk about
      - help me think|explore|decide|choose|pick
      - (i) (have|am) (been) thinking|wondering|toying|dreaming about|of|with
      - get a feel|sense for|of
      - overview|tour|survey|landscape of
      - the landscape
      - dive|dig (deeper) into
      - open to (anything)

command:
  imperative:
    not_in_questions: true
    phrases:
      - ^ <verb>
      - ^ <phrasal-verb> (it|them|this|that) up|down|off|out
      - ^ do a|an|the|my|this|that|it|some
      - ^ do not _bare
      - ^ take care of
      - ^ next song|track|one|page|slide
      - ^ always|never|only|instead|definitely|automatically|sudo|_ly <verb>
    unless:
      - ^ <verb> is|are|was|were|has|had|does|did|will|would|can|should|of|failed|fails|keeps|seems|looks|works|takes|times
      - ^ <verb> :|,
      - ^ <phrasal-verb> up|down|off|out is|are|was|were|has|of|failed|fails|takes
      - ^ <verb> (_) vs|versus
      - ^ use case|cases
      - take care|it (easy) $
      - &tell-me tell|show|remind|teach me|us (about) <asker>|when|whether|if
      - &tell-me-the tell me|us the|my|our _
      - &give-me give|find|get|look|check|need|want (me|up|out) the (_) <fact>
      - &find-out find|figure|let (out|me) (know) <asker>|when|whether|if
      - &understand help (me) understand
      - &convert (help) (me) change|convert+ .. <unit>
      - ^ <verb> <auxiliary> not
      - ^ <verb> not _ing|_ed
      - ^ <verb> (_) <refused>|fails|failed|crashed|crashes $
      - ^ never mind
      - ^ do not know|understand|get|think|care|like|see|have|need|want|mind|you|i|we|they
  polite request:
    phrases:
      - can|could|would|will you please|kindly _
      - can|could|would|will you (just|also|quickly) <phrasal-verb> (it|them|this|that) up|down|off|out
      - would|do you mind _
      - (would) you be able|so (kind) (as) to <verb>
      - can|could we (please|just) <verb>
      - can|could|may i (please) have|get a|an|the|some
      - can|could this|that|it|these (_) be|go|get added|put|removed|on|in|into|to
      - please|kindly (_) <verb>
      - ^ please|kindly _
      - ^ (_) (_) <verb> (_) (_) (_) (,) please $
      - grateful|appreciate|obliged (it) if you would|could _
      - ^ let us _
      - can|could|would|will you (please|kindly|just|also|quickly|maybe|possibly|now) (fast|go) <verb>|do
      - can|could|would you (just|also|quickly|maybe|possibly|now) _bare <determiner>|it|them
      - can|could we (please|just|also) _bare the|this|that|it|these|them
      - ^ how|what about we|you <verb>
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
      - you know|like|love|think|believe|say|consider|prefer|be|have|feel|see|hear|recommend|explain|describe|define|understand _
      - please|kindly go on|ahead
  states a wish:
    yields_to: [question]
    phrases:
      - need+|want+|like|love you (to) _
      - ^ you need|have|should|must|can (to) <verb>
      - ^ i|we (would) (really|just) need|want|like|wish|wanna to <verb>|have|hear|listen|see
      - ^ i|we (would) need|want|like (_) _ (_) (_) added|removed|deleted|set|changed|done|sent|put|taken|updated|reset|written|fixed|moved|off|cleared|played|skipped
      - ^ (i|we) (would) need|want|like a|an|this|that|my|the|these
      - needs|need|should|must|has|will|can (to) be added|removed|deleted|set|changed|sent|put|taken|updated|reset|written|moved|cleared|renamed|restarted|skipped
      - ^ i do not need|want|like .. (_) anymore
      - ^ i no longer need|want
      - needs|need|should|has (to) go|come|be on|off|in|onto (of) my|the|our
      - ^ (i|we) (would) (really|just) need|want|like|wish to _ my|the|this|that|a|an
      - ^ (it) (is) time to <verb>
      - ^ (i|we) (would) (really|just) need|want|like (some|your) help _ing|with|to
      - ^ i|we (really|just) (would) need|want|like|have to _bare <determiner>|it|them
      - ^ it|this|that|they|we|there should (also|always|never|only|not|just) _bare _
      - ^ it would be <good> if|to
    unless:
      - *give-me
      - *convert
  verb and object:
    max_words: 20
    yields_to: [question]
    phrases:
      - add|remove|delete|put|set|skip|play|reset|erase|restore|cancel|send|create the|this|that|my|a|an|it
      - timer|alarm|reminder for
      - minute|minutes|hour|second timer
  # No list holds every verb, but in English little else opens a clause and is followed by an object.
  bare order:
    not_in_questions: true
    yields_to: [question]
    phrases:
      - ^ _bare the|a|an|my|our|this|these|those|all|every|each|some|any _
      - ^ _bare me|it|them|this|that|everything (up|down|off|out|on|back) $
      - ^ _bare me|it|them to|a|an|the|in|into|with|as|for|from|at
      - ^ _bare up|down|off|out the|a|an|my|our|this|that|all
      - ^ lights|light|volume|music|sound|tv|alarm on|off|up|down $
    unless:
      - ^ <not-a-verb> _
      # A second verb makes it a statement: "trouble the page is slow".
      - ^ _bare <determiner>|it (_) (_) <auxiliary>
      - ^ _bare this|all|every|each morning|week|weekend|year|time|day|month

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
      - tell|show|remind|teach me|us <asker>|when|whether|if
      - need|want|like|wanna|love (to) know|understand
      - ^ (can|could|would) (you) (please) explain|define|describe
      - (i) (was|am) wonder|wondering <asker>|when|whether|if
      - difference between
      - not|no know|sure|idea|clue what to do
  question mark:
    max_words: 60
    phrases:
      - "?|??|???|？"
