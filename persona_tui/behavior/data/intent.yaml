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

farewell:
  goodbye:
    phrases:
      - ^ bye|goodbye|byebye|byee|farewell|adios|adieu|ciao|cheerio|sayonara|toodles|tootles|tata|ttyl|cya|goodnight|gn|gtg|g2g|laters
      - bye|goodbye|goodnight|ttyl|cya|adios (for) (now|then) $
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
      - ^ end (of) (the|this) chat|conversation $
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
      - ^ (you) (can|may) (please|kindly) go ahead (and) (do|<verb>) (it|that)
      - ^ (you) (can|may) (please|kindly) proceed
      - ^ continue|confirm|approve $
      - ^ go for it
      - ^ go on $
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
      - ^ (<it>) (all) sounds|seems (<very>) good|great|fine|perfect|right|reasonable|ok|fair|correct
      - ^ (<it>) (all) looks fine|ok|right|correct
      - (looks) works|fine|good|ok for|by|with|to me $
      - sounds like a plan
      - ^ <it> would|will be (<very>) <good>|fine|ok
      - ^ that will do $
      - ^ green light
      - i|we have no objection|objections
      - ^ (that) (is) fine by|with me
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
  acknowledgement:
    max_words: 6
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
      - you are (<very>) useless|hopeless|worthless|stupid|incompetent|pathetic|terrible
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
  outburst:
    yields_to: [troubleshooting, clarification, feedback, exploration, command, question]
    phrases:
      - ugh|ughh|ughhh|urgh|argh|arghh|aargh|aaargh|grr|grrr|gah|sigh|smh|wtf|ffs|<curse>|stupid|😡|😠|🤬|😤
      - ^ (oh) come on $
      - ^ seriously $
      - ^ what the hell|heck|fuck $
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
      - ^ (can|could) (you) (please) write|rewrite|reword|add|create|make|draft|generate|translate|implement|list|summarize|summarise|document .. (_) (_) error|errors|exception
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
      - keeps|kept (on) <recurring>
      - keep (on) getting|dropping|failing|disconnecting|restarting|dying|timing|losing|seeing|bouncing
      - stopped|stops|quit <function>
      - no longer <function>
      - refuses|refusing to
      - <be>|runs|running|became|got (<very>|painfully|unusably) slow|sluggish
      - showing|shows|gives|giving|returns|returning|prints|displays|getting (me) (the|a) wrong|incorrect|nothing|empty|blank|garbage|null|nan|undefined|duplicate+
      - nothing happens|loads|appears|shows
      - <be> missing from
      - disappeared|vanished
      - went|goes|going wrong with|when
      - is|something|anything wrong with my|our|this|these|it|that|line
      - is|something|anything wrong with (the) (_) <gadget>|<service>|<jargon>|<jargon-hint>
      - something is|seems|looks (<very>) wrong with|when
      - there is something wrong with|when
      - build+|ci|pipeline+|test+|check+|suite|main|master (is|are|was|went|gone|turned|has|have) (still|all|gone|now) red $
      - build+|ci|pipeline+|test+|check+|suite is|are|went|turned (still|all|now) red
      - what (is) went|wrong|going (wrong) here
      - locked out
      - used to work
      - worked (fine) yesterday|before|until|earlier
      - works|pass|passes (fine) locally
      - at 95|96|97|98|99|100 %
      - <be> (being) charged|billed|sent twice
      - used to be|take fast|instant|fine|quick|seconds
      - <gadget>|<service> .. exits|terminates|dies|died|drops|drains|restarts|reboots|disconnects|stalls|leaks|leaking|beeps|beeping|blinking|skips|stops|quits|spikes|lags|dropping|draining|dying
      - <gadget>|<service> (is|are|was|went|goes|stays|has) (just|completely|still|gone|always|totally) blank|black|full|dead|frozen|missing|gone|empty|stuck|slow|weird|jammed|garbled|blurry|greyed|grayed|unhealthy|pending
      - <gadget>|<service> (just|still) says|reports|complains|claims|shows
      - <be> bouncing|restarting|rebooting|disconnecting|refusing|rejecting|throwing|spiking|flapping|looping|duplicating
      - <be>|get|gets|getting|got (being) rejected|refused|killed|evicted|truncated|throttled|dropped|bounced|declined
      - shuts|turns|switches|cuts|logs (me|itself) off|down|out (by|on|after|randomly|when|every)
      - never <function>|runs|finishes|arrives|completes|fires|ends
      - no sound|audio|signal|internet|picture|video|output|power|display|connection from|on|after|since|when|at|in
      - make|makes|making a|an (_) (_) noise|sound
      - takes|taking forever|ages
      - randomly|intermittently|suddenly|unexpectedly
      - since|after the|an|i|we|my|last (_) update|upgrade|updated|upgraded|upgrading
      - paper jam
      - infinite loop
      - <it> is acting|behaving
    unless:
      - crash course|diet|test
      - market|car|plane|stock crash+
      - broken down|up into|by
      - water|it freezes at
      - if|unless|whether .. fails|failed|crashes|hangs|disappeared|vanished
      - you broke
      - <fiction> about .. broken|crash+|failing|failed
      - i|you|we (have|will|would) never _
      - pick|choose|select|generate|shuffle|sort .. randomly
      - randomly pick|choose|select|generate|assign
      - shut|scale|take|tear|turn|slow|bring|write|break|spin|scroll (the|my|our|this) _ down
      - the|all|any failed|failing _
      - ^ (can|could) (you) (please) write|rewrite|reword|add|create|make|draft|generate|translate|implement|list|summarize|summarise|document .. (_) (_) fails|failed|failing|broken|crash+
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
      - does|is|are|will|did|was|has|would not (even|seem|be|been|properly) (to) <function>
      - not working|loading|responding|starting|connecting|showing|syncing|opening|printing|charging|booting
      - can|could not (even|seem) (to) connect|access|open|log|login|sign|load|install|start|reach|find|print|send|save|run|ssh|push|pay|build|import|resolve|read|upload|download|boot
      - can not (seem) (to) get .. (_) to|working
      - unable to <function>
      - can not get in|into|past|online
    unless:
      - i|you|we did|will|would|am|are|was|have not _
      - if|unless|whether .. not _
      - that|so (it|they) does|will not _
  asks for a diagnosis:
    phrases:
      - troubleshoot+|diagnose
      - ^ (help) (me) debug
      - having (a|an|some) trouble|problem|problems|issue|issues|difficulty|difficulties
      - there is|are (a|an|some) problem|issue|bug with|in
      - (i) have|found|hit|got a|an (weird|strange) problem|issue|bug
      - what am i doing wrong
      - what is causing
      - what is wrong (here|now) $
      - what is wrong in|on
      - any idea why
      - why is|are|does|do|did|will my|our
      - why am i getting|seeing

clarification:
  asks what was meant:
    phrases:
      - what (exactly) do|did you mean
      - you mean|meant by
      - ^ (do|did) you mean
      - what you mean|meant
      - what does|did that|this|it (even|actually) mean
      - what is that supposed to mean
      - ^ meaning (what) ?
      - are|were you (even) talking|referring about|to
      - are you (even) saying|trying
      - when you say|said|mention+|wrote
      - which (one|_) did|do you mean
      - clarify|clarification|elaborate|rephrase|restate|eli5|reiterate
      - explain|simplify|unpack (me) that|it (to) (me) (again|more|differently|further|please|better) $
      - explain|simplify|unpack that|it|this in|like|a|more|again|differently|last|part|step|bit|with|once|one
      - explain .. (_) again|differently|further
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
    unless:
      - rephrase this|my|the
      - an|too elaborate
  asks to repeat:
    phrases:
      - say|tell|read .. again $
      - say that|it over
      - say .. once more
      - say .. one more time
      - can|could|would|will you .. (_) one more time
      - ^ (can|could|would|will) (you) (please) repeat (please) $
      - repeat that|it|yourself|what|your
      - repeat the (last|previous) question|answer|last|part|sentence|thing|instructions|step+
      - that|it repeated
      - mind repeating|saying
      - what (did) you (just) say|said $
      - what was that (again) $
      - what was the|that last thing|part
      - what were you saying
      - not (quite) hear|catch (you|that|what|it)
      - i missed that|what|it
      - ^ one more time $
      - ^ once more $
      - speak up|louder
      - what was that|it you (just) said|asked
      - hear that|it (once) again|more
      - ^ again (please) $
      - what (did) you (just) tell|told|ask|asked me $
      - repeat (that) for me
      - ^ say what
  does not follow:
    phrases:
      - i (still|really|just) do|did not (quite|really|fully) understand|follow
      - i (still|really|just) do|did not (quite|really|fully) get it|that|this|what|why|how|the
      - (am) not following $
      - not sure (that) i follow|understand|understood|get
      - i am|got (a) (bit|little|still|<very>) confused|lost
      - confused about|by
      - you (have) lost me
      - made|makes no sense
      - does|did not make (any|much) sense
      - over my head
      - <it> is|was (<very>|a) (bit) unclear|confusing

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
      - you did (a) <good>|well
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
  criticism:
    phrases:
      - ^ (no) <it> is|was|are|looks (<very>|all|still|a) (bit) <bad>
      - ^ (no) <it> is|was|are not (quite|really|very) right|correct|true|accurate|helpful|it|good|useful
      - not (quite|exactly|really) what i (was) asked|wanted|meant|needed|looking|had|expected
      - ^ not quite|exactly|really|great|helpful $
      - ^ wrong|incorrect (answer) $
      - ^ close|almost|better|good|nice|fine (,) but
      - ^ (<it>) (is|was) (a|way|much|far) (bit|little) too long|short|formal|casual|wordy|verbose|vague|technical|complicated|stiff|generic|detailed|much|many|simple|dry|salesy
      - your|that|the (last|previous|first|second) <work-of-yours> is|was|are|were (<very>|a|way|far) (bit|little) <bad>|too|not|terrible|awful
      - you are|were (<very>) wrong|mistaken|incorrect
      - you (have) (completely|totally|just) forgot|missed|omitted|misunderstood|misread|misspelled|botched|skipped|ignored|broke|messed|mixed|forgotten
      - you left|made out|a|an|that
      - you got .. wrong
      - you did not include|answer|mention|follow|address|add
      - ^ i do|did not like|love it|that|how|the|your
      - ^ i prefer+|liked the|your
      - out of date
      - could be better|shorter|clearer
      - <part-of-a-draft> (_) is|was|are|feels|sounds|reads|seems (<very>|a|way|still) (bit|little) <bad>|too
      - needs (more) work $
      - missed|misses the point|mark
      - i do not believe|think .. (_) (_) (_) (_) is|are right|correct|accurate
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
    unless:
      - meant to ask|tell|mention
  refusal:
    max_words: 8
    yields_to: [exploration, command, question]
    phrases:
      - ^^ no|nope|nah|negative|👎 (thanks|thank) (you) $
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
      - ^ do not <verb>|touch|forget
      - ^ take care of
      - ^ next song|track|one|page|slide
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
  polite request:
    phrases:
      - can|could|would|will you (please|kindly|just|also|quickly|maybe|possibly|now) (fast|go) <verb>|do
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
