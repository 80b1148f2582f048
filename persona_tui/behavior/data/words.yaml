# Word lists that the rules in this folder share.
#
# A phrase is a row of slots, each filled by one word. Case does not matter, a hyphen counts as a space,
# and contractions are expanded first, so "do not" also matches "don't", "don’t" and "dont".
#   a|b      either word              (a|b)    either word, or nothing
#   crash+   with -s, -ed and -ing    <name>   a word from a list below; <name>* is any number of them
#   _        any word                 ..       up to three words of the same clause
#   _ing     any word with that ending; also _ed, _ly and _s, and _bare for a word with none of them
#   ...      up to eight words of the same clause
#   ^        the start of a clause    ^^       the start of the message (both look past lead-in words)
#   $        the end of a clause      $$       the end of a sentence
#
# In tone.yaml, intent.yaml and urgency.yaml each label has named rules, with these options:
#   phrases           what the rule matches
#   shape             the name of a regular expression in shapes.py that it matches
#   unless            phrases that cancel a match they overlap
#   after             phrases of which one must start at or before a match, in the same sentence
#   not_after         phrases that cancel matches in the rest of their sentence; with ^^, in the whole message
#                     (for both, the word "but" starts a new sentence)
#   yields_to         labels that cancel the rule when other words signal them
#   max_words         the longest message that the rule applies to
#   weight            for tone; the matches in a message must add up to 1
#   negatable         a negator just before cancels a match
#   in_quotes         it matches inside quotes, code and pasted output too
#   not_in_questions  it does not match in the later clauses of a question
#   last_resort       it counts only when no rule without this option matches

spellings:
  you: u ya yu
  your: ur
  are: r
  please: pls plz plse
  thanks: thx thanx thnx thks tnx
  ok: okay okey oki k kk
  tomorrow: tmrw tmr tomorow
  tonight: tonite
  night: nite
  morning: mornin
  very: v
  what: wat wut wht
  yeah: yeh ye yah

lists:
  lead-in: >-
    please pls plz kindly just now then so and but also well oh ah um uh hmm ok okay alright actually anyway
    first next finally maybe quickly simply btw wait sorry hey yo right lol ugh
    umm uhh hm hmmm ohh dude lastly additionally perhaps
  # A clause also ends before one of these: "that is all thanks".
  tag: thanks thank lol haha dude bro though
  asker: how what why which who whom whose where
  auxiliary: is are was were am do does did has have had can could will would shall should may might must
  negator: not no never nothing without nor neither hardly non zero
  negation-carrier: >-
    a an any the that so too very really super particularly terribly especially exactly all at is was are be been
    it more longer much big real huge seems looks actually even quite major in need
  be: is are was were been be am
  determiner: a an the this that these those my our your his her their all some any every each another
  it: that this it these those
  very: >-
    very really so super totally absolutely completely quite pretty truly incredibly extremely utterly just
    definitely certainly entirely perfectly exactly indeed actually honestly most such genuinely rather
  good: >-
    good great perfect excellent awesome amazing brilliant fantastic wonderful superb nice lovely beautiful
    helpful useful clear impressive terrific outstanding neat splendid fabulous solid informative thorough
    insightful elegant better clearer handy stellar
  bad: >-
    wrong incorrect inaccurate bad poor unhelpful outdated misleading off vague irrelevant sloppy worse false
    incomplete mistaken backwards clunky bland generic repetitive
  work-of-yours: >-
    answer+ reply+ response+ explanation+ summary+ draft+ version suggestion+ solution fix advice translation
    example+ snippet rewrite edit+ wording analysis tip+ work job help breakdown overview revision+ output
  part-of-a-draft: paragraph sentence intro introduction conclusion ending tone title heading formatting wording
  right: true correct right accurate affirmative fine acceptable valid agreeable so
  talk: talk+ chat+ speak+ converse+ conversation discussion spoke
  day: day night evening weekend afternoon morning one week holiday trip
  faring: doing doin going goin feeling keeping holding hanging been
  these-days: today tonight lately now there friend buddy mate man dude
  weekday: monday tuesday wednesday thursday friday saturday sunday
  count: >-
    two three four five six seven eight nine ten twenty hundred thousand million several many multiple 2 3 4 5
    6 7 8 9 10 20 100
  ordinal: second third fourth fifth sixth tenth hundredth millionth umpteenth 2nd 3rd 4th 5th 10th 100th
  clock: 9am 10am 11am 8am 12pm 1pm 2pm 3pm 4pm 5pm 6pm 7pm 8pm 9pm 1 2 3 4 5 6 7 8 9 10 11 12
  few-minutes: >-
    1 2 3 4 5 10 15 20 25 30 one two three four five ten fifteen twenty thirty few couple
  unit: >-
    inch inches foot feet yard yards mile miles meter meters metre metres centimeters centimetres cm mm km
    millimeters kilometers kilometres gram grams kilogram kilograms kilos kg milligrams ounce ounces oz pound
    pounds lbs cup cups pint pints quart quarts gallon gallons liter liters litre litres ml teaspoon teaspoons
    tablespoon tablespoons celsius fahrenheit
  fact: >-
    number amount definition meaning difference calories calorie time timezone date population capital distance
    height age temperature conversion formula name address postcode price cost weather
  # These ask for work on a text, which may follow after a colon.
  text-verb: translate summarize summarise proofread rewrite reword paraphrase classify shorten polish
  service: >-
    prod production site website server servers service services app api database db checkout system systems
    network internet wifi cluster portal store shop platform backend frontend login payments payment email vpn
    everything dashboard gateway dns node nodes host pipeline staging page phones deploy deployment websites
    sites apps apis databases link links backup backups
  live-service: >-
    prod production site website server servers service services app api database db checkout system systems
    network cluster portal store shop platform backend payments everything gateway deploy deployment websites
    sites apps apis databases
  unavailable: down offline unreachable unavailable unresponsive dead inaccessible
  gadget: >-
    laptop computer pc mac phone iphone tablet printer screen monitor battery router keyboard mouse camera
    speaker speakers headphones tv car disk drive fan bluetooth browser container containers pod pods process
    program script job query build game window button form file folder cpu memory connection git docker pip npm
    application software compiler terminal excel outlook windows chrome dishwasher fridge washer boiler console
    installer worker card device machine code link package module plugin driver
  machine: >-
    <gadget> <service> <jargon> <jargon-hint>
  people: customers customer users clients everyone everybody nobody staff patients employees visitors
  function: >-
    work+ load+ start+ open+ connect+ respond+ boot+ run+ compile+ build+ install+ launch+ sync+ save+ print+
    show+ shown display+ render+ update+ send+ sent turn+ charge+ play+ appear+ recognize+ recognise+ detect+
    pick+ accept+ resolve+ fire+ trigger+ find+ read+ pair+ mount+ log+ sign+ access+ reach+ upload+ download+
    import+ pass+ return+ receive+ refresh+ apply+ let letting close+ stop+ shut+ drain+ spin+ heat+ function+ deploy+
    parse+ ssh login authenticate+ push+ bind+ wake+ come+ came generate+ execute+ arrive+ register+ match+
    exist+ complete+ finish+ process+ activate+ verify+ succeed+ reflect+ deliver+ scan+ react+ scroll+ submit+
    redirect+ persist+ unlock+ initialize+ validate+ reconnect+ restart+
  degree: >-
    <very> even still always ever yet properly correctly fully now also simply currently all
  person: i you we he she people who someone anyone
  own: my our
  thing: it this that they these those
  adverb: just also still only already even never always now again then really actually maybe _ly
  someone: someone somebody stranger thief thieves scammer+ hacker+ fraudster+
  low-mood: >-
    sad lonely alone depressed miserable heartbroken grieving grief crying cried anxious scared afraid ashamed
    guilty numb funeral
  # What a system does to something that it will not handle.
  refused: >-
    declined rejected refused denied blocked bounced reverted reversed cancelled canceled suspended disabled
    locked frozen killed evicted truncated throttled dropped duplicated disconnected terminated aborted
    unsuccessful invalid
  faulty: >-
    blank dead missing gone empty stuck jammed garbled blurry greyed grayed unhealthy pending faulty defective
    damaged cracked unreadable unusable misaligned distorted inactive invisible unavailable expired messed
  trouble: trouble troubles problem problems issue issues difficulty difficulties bug bugs fault
  # Verbs that report no fault when they are negated: "I can't decide", "it doesn't matter".
  state-of-mind: >-
    believe wait decide choose remember recall think imagine stand bear understand follow hear thank afford tell
    say help stop sleep eat cope deal live agree blame care mind know like love want need mean feel matter sound
    make focus concentrate breathe come go attend cook swim dance sing speak talk explain express trust resist
    be take argue catch have
  condition: if unless whether suppose assuming imagine
  produce: >-
    write rewrite reword add create make draft generate translate implement list summarize summarise document
    design compose build develop describe
  say: say+ said tell+ told speak+ spoke explain+ state+ read repeat+ mention+ describe+ ask+ wrote
  grasp: understand+ understood follow+ comprehend+ grasp+ catch caught hear heard
  insult: >-
    useless hopeless worthless stupid incompetent pathetic terrible awful horrible dumb idiot idiots moron fool
    clueless annoying rubbish garbage trash crap shit liar loser jerk bitch bastard asshole dick dumbass ugly
    boring rude lame worst dumbest stupidest
  assistant: bot chatbot robot assistant ai machine computer program thing
  event: >-
    meeting demo call presentation interview release launch flight class exam test standup review deadline
    appointment trip wedding party hearing audit essay assignment homework report rent
  # What else can stand before "the" or "my" at the start of a clause, where a verb would give an order.
  not-a-verb: >-
    <asker> <auxiliary> <determiner> <person> <negator> <good> <very> <count> <narrated> <curse> <weekday>
    <lead-in> it they them me him us there here when while whenever if unless whether because since though
    although until till once or yet than as at by for from in into of off on onto to up down out over under with
    within about above across after against along among around before behind below between beyond despite during
    except inside like near outside past per through throughout toward unlike upon via both either neither half
    many much most few several only even still again almost already however otherwise instead often today
    tonight tomorrow yesterday later earlier meanwhile yes yeah yep nope nah sure hi hello wow oops omg man dude
    bro god boy thank love hate hope wish guess think believe know mean feel bet suppose assume imagine say got
    made took gave found sent left paid put ran thought told said came did done gone seen been kept broke wrote
    forgot knew felt spent won built caught chose given taken worth explain define describe one everything
    something anything everyone time way reason thing <verb>
  relative: >-
    mom mum dad mother father wife husband partner girlfriend boyfriend son daughter kid kids child children
    baby friend friends brother sister boss teacher cat dog
  fiction: story poem novel song essay script joke haiku article film movie book
  status-code: 400 401 403 404 405 408 409 413 422 429 500 502 503 504 500s 502s 503s 504s 404s 403s 5xx 4xx
  appealing: good fun nice great cool tasty delicious interesting new yummy popular decent
  pastime: >-
    do see visit eat cook make try read watch go buy get play learn build bake wear listen explore have order
    bring give name call prepare serve travel stay check
  curse: >-
    damn dammit damnit goddamn goddammit damned bloody fuck+ fuckin fucker fck fking effing freaking frigging
    fricking shit shitty bullshit crap crappy bollocks bs sodding asshole
  delight: >-
    good great awesome amazing brilliant cool nice sweet neat clever smart impressive beautiful gorgeous perfect
    excellent fantastic incredible slick fast funny hilarious helpful useful handy
  slip: >-
    ordered bought picked chose chosen selected typed entered clicked pressed pasted copied sent gave used took
    booked grabbed attached uploaded downloaded opened read wrote put dialled dialed paid made did set left
  mix-up: size colour color date day address number idea impression person room model link tab end
  damaged: >-
    deleted dropped wiped erased removed overwrote overwritten truncated formatted reset killed destroyed pushed
    committed merged reverted uninstalled ran spilled spilt locked disabled unplugged
  server-error: 500 502 503 504 500s 502s 503s 504s 5xx
  happened: >-
    _ed <narrated> did made got sent paid had broke
  narrated: went saw met bought learned learnt ate visited watched walked noticed discovered heard lost woke slept
  # These give an order only before "up", "down", "off" or "out".
  phrasal-verb: >-
    fire power hook wire whip tear dig hang knock rip plug crank cook dream draw blow wind beef brush flesh hand
    line round size spruce swap tone weed work break hold pare seal

  verb: <change-verb> <other-verb>
  # These often open a fault report, as a noun or as a request to look into it.
  other-verb: >-
    answer ask boot build call check click connect debug deploy download email export find fix get go help import
    inspect install investigate launch link load locate log look message open order pay print process query read
    repair report request resolve review run search show sign solve start sync tell test text transfer update
    upgrade upload verify
  change-verb: >-
    activate add adjust alert align allow alphabetize amend analyse analyze annotate append apply approve archive
    arrange assemble assign attach audit automate back backup ban begin block bold book bring browse bump buy
    calculate cancel capitalize capture categorize center change checkout choose classify clean clear clone close
    collect combine comment commit compare compile complete compose compress compute condense configure convert
    copy correct count craft create crop cross cut deactivate decode decrease decrypt delete design destroy dial
    dim disable discard disconnect dismiss display document draft draw drop dump duplicate edit eject empty enable
    encode encrypt end enter erase estimate evaluate exclude execute exit expand extend extract fetch fill filter
    finish flag flip flush fold follow force format forward free freeze gather generate give grab grant grep group
    halt handle hide highlight implement improve include increase indent init initialize insert invert invite jot
    jump keep kick kill label leave limit lint list lock loop lower make mark merge migrate minimize modify
    monitor mount move mute navigate note notify optimise optimize organise organize outline paraphrase parse
    paste patch pause pick pin ping place plan play plot polish pop post prepare produce proofread provide
    provision prune publish pull purge push put queue quit raise rank rearrange reboot rebase rebuild record
    redeploy redo reduce refactor reformat refresh regenerate register reindex reinstall reject release reload
    remember remind remove rename render renew reopen reorder replace replay reply rerun reschedule reserve reset
    resize respond restart restore resume retrieve retry return reverse revert revise revoke rewind reword rewrite
    roll rollback rotate save say scaffold scale scan schedule scrape scratch scroll select send set setup share
    ship shorten shuffle shut shutdown silence simplify sing sketch skip snooze sort speed spell spin split squash
    stage stash stop store strike strip submit subscribe summarise summarize suspend swap switch tag tail take
    terminate throw tidy tighten toggle track transcribe transform translate trigger trim truncate turn tweak type
    unblock uncomment undo uninstall unlock unmute unpack unsubscribe unzip use validate wake watch wipe wrap
    write zip zoom accept avoid brew brighten cast catch consolidate darken dedupe detach detect ensure forget
    hoover ignore inline integrate introduce isolate mock omit override overwrite plug preserve pretend prevent
    prioritize redirect reimplement relabel reorganize reproduce restructure reuse rework sanitize simulate skim
    stub substitute unfreeze unlink unpin vacuum withdraw act prove talk speak behave roleplay derive rate
    critique

  jargon: >-
    api apis endpoint+ docker dockerfile kubernetes k8s kubectl helm terraform ansible async await nginx apache
    sql postgres postgresql mysql sqlite redis mongodb kafka rabbitmq elasticsearch graphql grpc json yaml toml
    xml csv html css http https tcp udp dns dhcp ssl tls ssh oauth jwt cors csrf regex git github gitlab repo
    repos repository monorepo rebase hotfix changelog ci cicd cli sdk ide orm npm pip yarn pnpm webpack vite
    eslint pytest mypy jest gradle maven cmake gcc clang python javascript typescript java golang kotlin php
    bash zsh powershell linux ubuntu debian unix systemd systemctl journalctl cron crontab sudo chmod grep awk
    iptables django flask fastapi numpy pytorch tensorflow vue nodejs node.js jquery aws gcp azure ec2 s3 iam
    vpc cdn vm vps cpu gpu oom kernel daemon mutex semaphore deadlock goroutine+ coroutine+ concurrency
    idempotent middleware microservice+ backend frontend webhook+ websocket+ localhost stdout stderr stdin
    traceback stacktrace segfault compiler compile+ runtime refactor+ debug+ debugger linter lint+ schema+
    database+ db config configs deploy+ deployment+ redeploy+ rollback latency throughput boolean integer tuple+
    struct+ enum+ hashmap recursion recursive algorithm+ serialize+ deserialize+ subnet+ firewall+ proxy ingress
    namespace+ shard+ sharding replica+ replication codebase dataframe+ env venv virtualenv prod staging auth
    payload+ callback+ pr prs unicode utf malloc heap null undefined nullable symlink+ filesystem hostname vlan
    bytecode wasm lambda prometheus grafana jenkins cronjob configmap etcd ipv4 ipv6 uuid sha cache+ server+
    query+ script+ code coding programming software devops networking vim neovim vimscript emacs vscode tmux
    curl wget apt dpkg grub xorg gnome fstab distro distros bootloader perl scala haskell lua matlab sqlalchemy
    laravel angular svelte nextjs next.js dotnet asp.net jsx tsx yml npx conda jupyter scipy sklearn matplotlib
    keras opencv cuda llm llms embeddings tokenizer regexp regexes docstring+ readme makefile gitignore unittest
    stacktraces subprocess multithreading multiprocessing iterator+ constructor+ subclass+ superclass dict dicts
    params param args kwargs argv func printf println bool int iframe dom ajax ftp sftp smtp imap ldap nfs sso
    saml otp 2fa crud gui ui ux mvc oop ascii base64 hex checksum+ metadata timestamp+ autocomplete sandbox
    plugin+ addon dev devs repl cmd dir dirs symlinks logger parser+ webserver vhost dataset+ nosql dynamodb
    firebase heroku cloudflare certbot wordpress bitwise opcode+ firmware microcontroller arduino fpga codegen
    linting
  jargon-hint: >-
    function+ method+ class classes variable+ array+ string+ object+ module+ package+ library+ framework+
    dependency+ branch+ commit+ merge+ build+ test+ suite pipeline+ cluster+ container+ pod+ node+ thread+
    process processes memory disk port+ socket+ log logs request+ response+ header+ token+ index indexes table+
    column+ migration+ flag+ parameter+ argument+ handler+ worker+ runner+ queue+ instance+ host+ client+ shell
    terminal binary pointer+ stack loop+ exception+ error+ bug+ patch+ release+ version+ tag+ snippet+ syntax
    interface+ component+ hook+ react rust ruby swift pandas cargo timeout+ certificate+ cert+ encryption
    authentication protocol+ router network+ ip url directory repo upstream production locally transaction+
    buffer+ parse+ parser render+ import+ install+ configure+ configuration bucket+ volume+ image+ ram bytes
    security architecture performance compute retry+ lock+ join+ type+ push+ diff data file+ folder+ directories
    line lines block+ output+ input+ field+ value+ key keys id ids event+ mode command+ prompt+ default+
    attribute+ property properties element+ integration+ implement+ implementation invoke+ session+ cookie+
    browser+ domain+ reload+ restart+ reboot+ partition+ driver+ mount+ permission+ root docs documentation
    developer+ malformed validate+ validation optimize+ vector+ matrix graph+ model+ format+ encode+ decode+
    hash+ execute+ upload+ filter+ html urls path+ program programs app fail+

  praise: >-
    great good excellent interesting fantastic wonderful fascinating insightful thoughtful intriguing awesome
    brilliant fun terrific <flattering>
  # Unlike "good", these are seldom the verdict that the user asked for.
  flattering: >-
    interesting fascinating insightful thoughtful intriguing fun clever creative delightful lovely astute sharp
    perceptive profound thought provoking exciting imaginative cool neat beautiful keen charming
  also-praise: >-
    <praise> <very> , and important classic common deep fair valid smart tricky complex nuanced timely little
    practical philosophical hypothetical logic brain follow up
  remark: >-
    question questions point points observation observations insight insights catch thought topic puzzle riddle
    teaser twist variation experiment scenario
  proposal: >-
    idea ideas choice plan concept project goal premise perspective take challenge problem one analogy
    statement viewpoint argument theory hypothesis paradox dilemma debate discussion
  mistake: confusion mistake mistakes error errors oversight misunderstanding inconvenience
  addressee: >-
    friend friends buddy mate matey pal boss chief captain master sir madam dear darling chap fellow lord lady
    traveler traveller adventurer human user developer student
  task: >-
    you with that this it out your the a question request task problem issue one here today solve understand
    figure through work step by for
  inner-life: feelings emotions opinions beliefs preferences experiences desires consciousness thoughts
  answer: >-
    answer explanation information info overview summary example examples guide tips suggestions steps breakdown
    response solution ideas
  pleasantry: >-
    , you your i me we it this that these there is are am be have has need needs needed want would will can could
    may like do not any anything something some a an the other more further additional else specific follow up
    question questions concerns queries doubts help helps assistance assist clarification clarify clarifications
    information info detail details explanation examples guidance or and with about on for to of in if
    should please just feel free hesitate ask reach out let know require happy glad here things topic
    matter all again anytime time unclear makes sense works helpful elaborate explain expand provide get started
    understand better bit little good luck today away changes adjustments modifications run into issues
    tweaks problems trouble stuck along way up come comes arise always back
  # What an assistant offers to do with words. An offer to act, such as "delete" or "book", needs an answer.
  offer-verb: >-
    explain elaborate expand clarify continue walk show dive delve dig break provide give suggest recommend help
    summarize summarise compare draft write rewrite sketch outline list adjust adapt tailor tweak refine revise
    simplify shorten translate illustrate demonstrate explore discuss cover describe generate create add include
    put map draw turn convert format extend customize customise polish share work focus brainstorm lay
  learn-verb: know learn see hear explore discuss dive delve dig understand
  extra: >-
    detail details information info example examples explanation clarification help assistance guidance tips
    suggestions recommendations ideas resources summary breakdown overview walkthrough comparison version
    variations alternatives diagram checklist template outline proof changes adjustments tweaks modifications
  more: >-
    <extra> more further any anything other another else also additional different deeper questions adjust tweak
    refine tailor elaborate expand clarify shorter longer simpler
  for-example: or like such including e.g etc maybe perhaps whether too
  hobby: >-
    coding learning hacking programming debugging scripting building testing writing reading studying cooking
    baking grilling brewing gardening planting travels traveling travelling exploring hiking camping running
    training gaming playing crafting creating painting drawing designing planning shopping hunting investing
    solving puzzling experimenting editing practicing computing automating deploying querying analyzing
  # A sign-off or a topic with one of these has a reason, a warning or an action in it.
  caveat: >-
    but because since unless until before otherwise although though however except must never only remember
    forget beware careful warning avoid ensure urgently immediately emergency doctor delete erase overwrite
    deploy proceed confirm
  dependent: but and or nor though although yet because unless except provided sir madam dear especially
  # A sentence that opens with one of these depends on the one before it.
  connective: >-
    but and or nor yet though although because unless except provided providing however nevertheless nonetheless
    otherwise instead still also plus besides moreover furthermore therefore hence especially particularly whereas
    not
  reply-word: >-
    sure certainly absolutely definitely alright okay ok o.k gladly yes yeah yep no nope maybe perhaps indeed fine
    right surely totally obviously naturally exactly probably possibly clearly really
  about-words: >-
    word words adverb+ adjective+ interjection+ synonym+ synonymous spelling+ spelled spelt phrase+ expression+
    filler+ opener+ intensifier+ mean replies ways interchangeable
  conditional: if as when whenever once assuming after before given
  object: <determiner> it them me us you sure up out ahead to for one
  # These also name programs, so they count as ordinary words only before an object.
  program: >-
    grep find sort make cut zip unzip mount tail test kill ping less more which who yes time at watch touch split
    paste patch install link sync fold expand look top go reboot shutdown clear reset export set read plotly
    unity flask black rename script screen
  ordinary: >-
    <english> <verb> <auxiliary> <asker> <count> <good> <very> here there let below above yes no one sure glad
    happy many most much some any each every both either another other others several few all none nothing
    something anything everything everyone anyone someone nobody people first second next last now today then
    while whether once since although though before after during until without within between given based
    according assuming consider imagine suppose think try see note please thanks thank sorry just only even also
    still sometimes often always never perhaps maybe such things time water life data different various new
    old long short small large big high low simple easy best worst more less no problem question things
    cats dogs children humans women men users files errors money food exercise coffee music history science
    but and or so yet ours yours his her its us them avoid ensure allow come know learn meet picture
    about across against along among around behind beyond despite inside into like near off out over per
    through under unlike up upon via however therefore instead otherwise rather together almost already
    again anyway well soon later earlier once twice least own same whole half main major common general
    basic modern real true false wrong bad hard fast slow safe free full open public private local regular
    normal special certain possible important proper correct current recent previous final single multiple
    life world work home family friends kids parents students teachers doctors scientists developers companies
    business customers plants animals birds trees books games words names numbers values lists strings
    functions variables classes methods tests bugs changes results prices costs rates rules options steps
    sleep health stress practice context order speed size memory security software code context light heat
    energy gravity nature language art love trust taste rice bread milk sugar salt eggs fruit tea weather
  english: >-
    the a an is are was were be been am i you he she it we they my your our their this that these those to of in
    on at for with from by about as if not do does did have has had can could will would should what how why
    when where who which and or but me please
  foreign: >-
    el la los las una que por para con como cómo qué está estoy pero puedes muy del es mi hola gracias
    le les des une est je vous pas avec pour dans mon sur ce et il ne suis merci bonjour pourquoi
    der das und ist ich nicht ein eine mit wie mein kann bitte du sie zu auf danke warum
    não você uma obrigado meu isso um di che non sono questo è grazie perché
    het een niet ik van zijn hoe och är jag inte nie się jest jak czy bir ve bu için yang tidak saya de en se
