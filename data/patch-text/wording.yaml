# The grammar of patch-text's training captions. A rule is a list of alternatives, or one text with | between them.
#
#   <rule>          expands a rule; <rule.past> also sets the form of the verbs in it (base, s, past, done, ing)
#   (a|b|)          picks one
#   ~rise           a verb, in the form that is set
#   {role:words}    the mention in these words plays this role in the event (patch_text_events.ROLES)
#   [tag]           the event's change, degree or "past"; [new] begins an event, and [void] says that it has no effect
#   <word>          any word that the encoder knows, so that no name of a cause or a quantity is a cue
#
# The reader sees a stand-in for each date and number, so their spellings need not vary here.
# `validation` replaces some rules with phrases that training never sees.

irregular:
  rise: [rose, risen]
  fall: [fell, fallen]
  go: [went, gone]
  grow: [grew, grown]
  shrink: [shrank, shrunk]
  sink: [sank, sunk]
  shoot: [shot, shot]
  cut: [cut, cut]
  shut: [shut, shut]
  hit: [hit, hit]
  put: [put, put]
  set: [set, set]
  bring: [brought, brought]
  take: [took, taken]
  drive: [drove, driven]
  send: [sent, sent]
  hold: [held, held]
  keep: [kept, kept]
  leave: [left, left]
  make: [made, made]
  run: [ran, run]
  see: [saw, seen]
  lose: [lost, lost]
  sit: [sat, sat]
  stand: [stood, stood]
  come: [came, come]
  give: [gave, given]
  draw: [drew, drawn]
  lead: [led, led]
  mean: [meant, meant]
  slide: [slid, slid]
  begin: [began, begun]
  read: [read, read]
  cost: [cost, cost]
  get: [got, got]
  sell: [sold, sold]
  eat: [ate, eaten]

training:
  caption:
    - <story>
    - <story>
    - <story>
    - <story>
    - <story>
    - <story>
    - <story>
    - <aside> <story>
    - <story> <aside>
    - <story> (|||Also, |Separately, |In addition, |Then |Meanwhile, )<story>
    - <brief>(, and|;|, but|, while|, then) <brief>.
    - <useless>
    - <useless>
    - <useless>
    - <useless> <aside>
    - <useless> <useless>
    - (<useless> <story>|<story> <useless>)
    - <aside> <aside> (<story>|<story>|<useless>)
  story: "[new]<opener>(<scheduled>|<scheduled>|<scheduled>|<scheduled>|<scheduled>|<stoppage>|<stoppage>|<one_off>|<one_off>|<temporary>|<temporary>|<bound>|<bound>|<cycle>|<other>)"
  useless: "[new](<idle>|<idle>|<idle>|<idle>|<aside>|<cancelled>|<cancelled>|<elsewhere>|<harmless>|<commentary>|<commentary>|<commentary>)"
  brief: "[new](<subject> (will be|is|are) <state> <when>|<subject> will <move> <when>|<when> <subject> will <move>|<site> (is|will be) <closed> <when>|<subject> <moved> <when>[past]|<subject> <limited> <bound_when>|<cause> will <push> <when>)"
  opener: "||||||||||||||||||||||(Note|Notice|Heads-up|Update|FYI|Reminder|Warning|Background|Context|Memo|Plan|Outlook|<word>): |(Please note|Be aware|Bear in mind|Keep in mind|We know|We have been told|It is known|It has been announced|Assume|Remember) that |According to <people>, |<people> (say|says|report|confirm|warn|announced|have announced) (that |)|As (planned|announced|agreed), "

  # Things
  subject: "<quantity>|<quantity>|<quantity>|the <quantity>|the <quantity>|the <quantity> (of|at|in) <site>|the <word> (level|count|rate|<word>)|<generic>|<generic>|(daily|hourly|weekly|monthly|total|average|our) <quantity>|the number of <things>|<things>"
  generic: values|values|readings|the values|readings|the readings|the series|the level|levels|the figures|the numbers|the figure|the reading|the value|the measurements|the count|counts|the total|it|they|the signal|the data|each reading|every value|the quantity|the metric|things|activity
  pronoun: <generic>|<generic>|<subject>|<subject>
  quantity: >-
    sales|demand|traffic|output|production|revenue|takings|footfall|attendance|ridership|consumption|usage|load|flow|throughput|
    volume|turnover|occupancy|temperature|pressure|water level|price|prices|power draw|electricity use|gas use|generation|yield|
    heart rate|speed|latency|response time|error rate|humidity|rainfall|concentration|weight|stock|inventory|spending|income|
    business|trade|custom|uptake|intake|discharge|voltage|noise level|queue length|waiting time|call volume|patronage|supply|
    enrolment|population|index|rate|balance|catch|harvest|emissions|air pollution|memory use|CPU load|bandwidth|energy use|
    milk yield|step count|blood glucose|soil moisture|river flow|wind speed|exports|unemployment|profit|costs|use|vibration|<word>
  things: >-
    visitors|customers|orders|bookings|rentals|passengers|calls|requests|tickets|admissions|deliveries|trips|riders|users|
    sign-ups|downloads|page views|transactions|shipments|cases|patients|guests|cars|vehicles|cyclists|arrivals|complaints|
    payments|parcels|meals|loans|clicks|messages|sightings|births|applications|hires|journeys|visits|<word>s
  site: "(the|the|the|our) (<place>|<place>|<place>|<word> <place>)|the <word>"
  place: >-
    shop|store|plant|factory|site|station|line|museum|office|clinic|school|restaurant|cafe|bakery|road|bridge|port|airport|
    warehouse|farm|mine|mill|pool|park|library|gym|hotel|branch|service|server|website|system|network|pump|turbine|machine|
    furnace|reactor|pipeline|ferry|market|centre|building|facility|business|company|outlet|scheme|app|platform|kiosk|ward|
    theatre|stadium|tunnel|depot|generator|transformer|unit|call centre|production line|supermarket|pharmacy|campus|route
  people: >-
    the operator|the manager|the owners|engineers|analysts|planners|officials|the council|the team|staff|forecasters|experts|
    the company|management|the supplier|the authorities|the organisers|researchers|the regulator|doctors|we|the <word>
  cause: "<happening>|<happening>|<happening>|(a|the) <word> (<word>|event|campaign|programme|failure|project|outbreak)|<happening> (at|near|in) <site>|(a|the) <word>|(a|an) (<word>|spell|period|pause|trial|run|stay|visit) (of|in|with|by) (the |)<word>( <word>|)|<counted>|(a|the) (planned|scheduled|major|brief|sudden|new|local|big|temporary) <event>"
  counted: "a (20% (discount|off sale|price cut|price rise|tariff|pay offer)|(half|double|triple)(-| )(price|points|shift|<word>) (offer|week|scheme|trial)|(batch|spell|week|run|round|month) of (half|double|extra) <word>s|24-hour <event>|second <place>|crew of 20|forecast of 20 degrees|2015 <event>|nightly <event>|morning <event>|two-for-one deal|daily <word>)|(half|double)-<word> week"
  happening: "(a|a|the) <event>|(a|a|the) <event>|<mass>"
  event: >-
    heatwave|strike|storm|festival|promotion|sale|holiday|public holiday|cold snap|flood|drought|concert|conference|outage|
    power cut|marketing campaign|price cut|price rise|product launch|software update|migration|recall|shortage|lockdown|
    renovation|refit|upgrade|inspection|audit|tournament|match|parade|fair|wildfire|blizzard|leak|fault|breakdown|blockage|
    diversion|discount|tax change|subsidy|embargo|boycott|flu outbreak|infection|school break|road closure|bridge closure|
    closure of a rival|rival's opening|competitor's outage|viral post|TV feature|cyber attack|load test|new contract|bulk order|
    change of shift pattern|course of medication|training camp|dam release|algal bloom|pest outbreak|frost|heavy downpour|
    dry spell|trial|pilot scheme|rule change|merger|election|visit by a celebrity|rail shutdown|delay|surge in tourism|ban|
    drop in temperature|rise in fuel prices|stuck valve|failed pump|clogged filter|open day|staff shortage|cancelled train service
  mass: >-
    maintenance|planned maintenance|roadworks|repairs|construction work|bad weather|heavy rain|snow|fog|industrial action|
    refurbishment|cleaning|testing|stocktaking|building work|high winds|flooding|dredging|rationing|extra shifts|overtime|
    advertising|engineering works|supply problems|illness|warm weather|new rules|the holidays|irrigation|works next door
  rule: >-
    a (new |)(rule|regulation|law|permit|quota|contract|policy|limit|cap|order|agreement|restriction|controller|limiter|valve|
    thermostat|guarantee|licence|safety system|<word>)|rationing|<people>|<cause>|<cause>
  because: "(because of|due to|owing to|thanks to|as a result of|on account of|during|with|following|for|amid) <cause>|(as|while|because|when) <cause> (takes place|is under way|goes on|hits|arrives|takes hold)"
  why: "|| <because>"

  # Numbers
  n: "20|20|20|20|20|20|20|20|20|20|20|20|1950"
  unit: >-
    ||| units| <things>| <things>| kW| MWh| degrees| °C| litres| tonnes| euros| dollars| mm| metres| ppm| points| kg| ms| bpm|
     percentage points| cubic metres per second| <things> per hour| <things> a day| km/h| kilowatt hours| <word>| <word> per <word>| mg/L| m³/s
  about: "||||||about |about |roughly |around |some |approximately |nearly |close to |an estimated |almost |exactly |~|something like |a good "
  amount: "<about>({size:<n>}<unit>|{size:<n>}<unit>|{size:<n>}<unit>|{size:<n>}<unit>|{size:<n>}<unit>|{size:<n>}<unit>|{size:5 minutes})"
  part: "<about>{size:(20%|20%|20%|20%|20%|20%|20%|20%|a third|half)}"
  step: <part>|<part>|<amount>
  times: "<about>{size:(3 times|3 times|3 times|3 times|twice|double|triple)}"
  usual: "(the|its|their) (usual|normal|typical|ordinary|regular|expected|current|present|previous|baseline) (level|value|rate|amount|volume|figure|<quantity>)|normal|usual|the norm|the baseline|what (it|they) would (otherwise|normally) be|what is (usual|normal)|the usual|average"
  than: "|| than (usual|normal|expected|before|otherwise|it would otherwise be|<usual>)"
  versus: "||||| (compared with|relative to|against|on|versus) <usual>"
  nil: "(zero|zero|0|nothing|nil)"
  up_degree: "|||(sharply|steeply|dramatically|strongly|massively|a lot|greatly|substantially|considerably)[strong]|(slightly|a little|a bit|modestly|somewhat|marginally)[slight]|noticeably|markedly"
  much: "|||(much|far|well|a lot|way|considerably|substantially|sharply) [strong]|(slightly|a little|a bit|somewhat|marginally) [slight]|noticeably |clearly "
  big: "|||(big|huge|sharp|steep|large|major|massive|strong) [strong]|(small|slight|modest|mild|minor) [slight]|marked |noticeable |temporary |sudden "

  # Changes, as what follows "to be", as what the series does, as what a cause does to it, and as a noun
  higher: higher|higher|greater|larger|more|bigger|stronger|busier|heavier|warmer|faster
  lower: lower|lower|less|smaller|weaker|fewer|quieter|lighter|colder|slower
  state:
    - "[up]<step> (<higher><than>|(above|over) <usual>|up)"
    - "[down]<step> (<lower><than>|(below|under|short of) <usual>|down)"
    - "[up](up|<higher>|<raise.done>|elevated|scaled up|offset upwards) (by |by |)<step><versus>"
    - "[down](down|<lower>|<reduce.done>|off) (by |by |)<step><versus>"
    - "[up](<times> (<usual>|as (high|large|much|many|busy) as (usual|normal)|<higher>)|{size:(doubled|tripled)}|(multiplied|scaled) by {size:a factor of 3})"
    - "[share]((at |only |just |down to |reduced to |cut to |up to |)<part> of <usual>|(multiplied|scaled) by {size:20}|(at |)<about>{size:half} (<usual>|as (high|much|many))|at <part> (capacity|of capacity|power|strength))"
    - "[zero](<nil>|at <nil>|down to <nil>|(exactly|flat at|stuck at|reduced to) <nil>|halted|suspended|stopped|non-existent|absent|wiped out)"
    - "([set](fixed|held|set|pinned|stuck|constant|steady|frozen) at <amount>|[set](exactly|equal to|at) <amount>|[down]({size:halved}|cut in {size:half}|<about>{size:3 times} <lower>))"
    - "([up](<much><higher><than>|<much>above <usual>|(unusually|abnormally|very) high|elevated|inflated|up)|[down](<much><lower><than>|<much>below <usual>|(unusually|abnormally|very) (low|quiet)|depressed|reduced|subdued|down))"
  rise: ~rise|~rise|~increase|~increase|~go up|~climb|~grow|~jump|~surge|~spike|~soar|~shoot up|~swell|~pick up|~improve|~step up|~leap|~move up|~shift up|~expand|~edge up
  fall: ~fall|~fall|~drop|~drop|~decrease|~go down|~decline|~dip|~sink|~slump|~plunge|~shrink|~slide|~tumble|~ease|~slow|~fall off|~come down|~shift down|~contract|~plummet|~weaken
  move:
    - "[up]<rise> (by |by |by |)<step><versus>"
    - "[down]<fall> (by |by |by |)<step><versus>"
    - "([up](~gain|~add) <step>|[down](~lose|~shed) <step>|[up]~change by <step>|[up]~exceed <usual> by <step>|[down]~fall short of <usual> by <step>)"
    - "[up]((roughly |about |nearly |||){size:(~double|~triple|~quadruple)}|<rise> (to <times> <usual>|{size:3 times}|by {size:a factor of 3})|(~reach|~hit) <times> <usual>)"
    - "([down]((roughly |about ||){size:~halve}|<fall> by {size:a factor of 3})|[share](<fall>|<fall>|<rise>) to (just |only |||)<part> of <usual>|[share]<fall> to <about>{size:(half|a third)})"
    - "([set](<rise>|<fall>) (|||from 20 )to (<amount>|<amount>|{size:20%})|[set](~stay|~remain|~hold|~hold steady|~sit|~stand) at <amount>)"
    - "[zero]((<fall>|~go|~collapse) to <nil>|(~stop|~cease|~halt)( completely| altogether| entirely|)|~vanish|~dry up|~come to a (halt|standstill|stop)|(~read|~stay at|~sit at|~show) <nil>)"
    - "([up]<rise> <up_degree>|[down]<fall> <up_degree>)"
    - "(~run|~stay|~sit|~remain|~come in) <state>"
  moved: <move.past>|<move.past>|(was|were) <state>
  raise: ~raise|~raise|~increase|~lift|~boost|~push up|~drive up|~inflate|~swell|~bump up|~elevate|~improve|~pump up
  reduce: ~reduce|~reduce|~lower|~cut|~cut|~decrease|~depress|~push down|~drag down|~trim|~slash|~curb|~dent|~suppress|~bring down|~dampen|~hold down|~hurt|~slow
  push:
    - "[up](<raise> <subject>|(~push|~drive|~send|~move|~shift) <subject> (up|higher)) by <step>"
    - "[down](<reduce> <subject>|(~push|~pull|~drag|~bring|~knock|~send|~hold) <subject> (down|lower)) by <step>"
    - "([up](~add <step>( to <subject>|)|(~bring|~bring in|~draw|~attract|~generate) (<step> (more|extra|additional) <things>|an (extra|additional) <amount>)|~put <step> on <subject>)|[down]((~take|~knock|~shave|~wipe) <step> off <subject>|(~remove|~subtract) <step>( from <subject>|)|~cost (us |them |<site> |)<step>( of <subject>|)|(~take|~lure|~divert|~steal) (away |)<step> of <subject>|~take away <step>|~eat into <subject> by <step>|~deprive <site> of <step>)))"
    - "([up](roughly |about |||){size:(~double|~triple)} <subject>|[down](roughly ||){size:~halve} <subject>|[share](~multiply|~multiply|~scale) <subject> by <about>{size:(20|20|a factor of 3)}|[up](<raise>|~take|~bring) <subject> to <times> <usual>|[down]~cut <subject> in {size:half})"
    - "([share](<reduce>|~bring|~take|<raise>) <subject> to <part> of <usual>|[set]((~hold|~fix|~pin|~keep) <subject> at|(<raise>|<reduce>|~bring|~set) <subject> to) <amount>)"
    - "[zero]((<reduce>|~bring|~take|~send|~drive|~force) <subject> (down |)to <nil>|(~stop|~halt|~wipe out|~shut off|~suspend|~eliminate) (all |)<subject>( completely| entirely||)|(~close|~shut|~shut down) <site>|(~hold|~keep) <subject> at <nil>)"
    - "([up]<raise> <subject> <up_degree>|[down]<reduce> <subject> <up_degree>)"
    - "(~cause|~bring|~lead to|~mean|~produce|~result in|~trigger) <change>"
    - "((~keep|~leave|~put|~make|~hold) <subject> <state>|~cause <subject> to <move.base>|~make <subject> <move.base>)"
  gain: rise|increase|jump|boost|surge|uplift|spike|gain|bump|lift|growth|upturn
  loss: fall|drop|decrease|reduction|decline|dip|cut|loss|slump|shortfall|downturn
  in_subject: "| in <subject>"
  change:
    - "[up](a <step> <gain><in_subject>|a <gain><in_subject> of <step>|a <gain> of <step><in_subject>)"
    - "[down](a <step> <loss><in_subject>|a <loss><in_subject> of <step>|a <loss> of <step><in_subject>)"
    - "([up](<step> (more|extra|higher) (<things>|<quantity>)<than>|an (extra|additional) <amount>|a (change|shift) of <step>)|[down]<step> (fewer <things>|(less|lower) <quantity>)<than>)"
    - "([up](<times> (<usual>|as many <things>|as much <quantity>|the (usual |normal |)<quantity>)|a {size:3 times} <gain><in_subject>|a {size:doubling}( of <subject>|))|[share](only |)<part> of <usual>|[down]a {size:halving} of <subject>)"
    - "[zero](no (<things>|<quantity>)( at all| whatsoever|||)|zero (<things>|<quantity>)|a <loss> to <nil>|a (complete|total|full) (stop|halt|shutdown|standstill))"
    - "([up](a <big><gain><in_subject>|<much>(more|higher) (<things>|<quantity>)<than>)|[down](a <big><loss><in_subject>|<much>(fewer <things>|lower <quantity>)<than>))"
    - "(<subject> <state>|<subject> <state>|[up]({size:+20%} <quantity>|<quantity> {size:+20%}|a change of {size:+20%})|[share](only |just |){size:half} (the|the usual|the normal|as many) (number of |)<things>)"
  will: "will|will|will|will|should|(is|are) (expected|likely|set|forecast|due|going|predicted|projected|scheduled) to|will probably|ought to|will then"
  expect: "expect|expect|we expect|<people> (expect|expects|anticipate|predict|foresee|forecast)|plan for|count on|look for|allow for|there will be|that means|this will mean"
  effect: "<pronoun> <will> <move.base>|<pronoun> <will> be <state>|<expect> <change>|(it|this|that) <will> <push.base>|(expect|we expect|<people> expect) <pronoun> to (<move.base>|be <state>)|<change> is (expected|likely|forecast|anticipated)|the (expected|likely) (effect|impact|result) is <change>"
  past_effect: "<pronoun> <moved>|<pronoun> <moved>|(it|this|that) <push.past>|(we saw|there was|the result was|the effect was) <change>"

  # Times
  t: 3 March|3 March|3 March|3 March|3 March|3 March|3 March|3 March|3 March|2015
  length: 3 days|3 days|3 days|3 days|3 days|(a|a) (week|day|month|fortnight)|an hour
  incl: "|||||| inclusive|, inclusive| \\(inclusive\\)|, both included| \\(both days included\\)"
  at: on|on|on|at|in
  to: to|to|to|to|until|until|through|till|through to|up to and including|up to|to the end of|until the end of
  start: "(from|from|from|starting|starting <at>|beginning|beginning <at>|as of|starting from|effective|with effect from|as from|commencing|from the start of) {from:<t>}"
  range:
    - "from {from:<t>} <to> {last:<t>}<incl>"
    - "from {from:<t>} <to> {last:<t>}<incl>"
    - "between {from:<t>} and {last:<t>}<incl>"
    - "(from {from:3} (to|until|through) {last:5 March}|between {from:3} and {last:5 March}|from {from:March 3} (to|through) {last:5}|(on |from |over |){from:3}-{last:5 March}|(on |from |){from:March 3}-{last:5})"
    - "(<start>(,|) for <about>{length:<length>}|for <about>{length:<length>}(,|) <start>|(for|over|during|in) the {length:3 days} (<start>|that begin <at> {from:<t>})|<start> and lasting {length:<length>})"
    - "(over|during|in|for|throughout) the (period|window|stretch|days|interval|span) (from |){from:<t>} (to|through|-) {last:<t>}"
    - "({from:<t>} (to|through|-|until) {last:<t>}|(starting|beginning) (<at> |){from:<t>} and (ending|finishing|running until|lasting until|ending after) (<at> |){last:<t>})"
    - "(on 3 March(,|) (from {from:9:00} (to|until) {last:11:00}|between {from:9:00} and {last:11:00}|from {from:2} to {last:4 pm})|from {from:9:00} (to|until) {last:11:00 on 3 March}|from {from:3 March} (to|until) {last:11:00})"
    - "(<point>|<point>|<point>|from {from:<t>} until (just before|but not including|the start of) {stop:<t>}|for {length:<length>} after {after:<t>}|for the {length:3 days} (ending|up to|to) {last:<t>})"
    - <point>
  point: "(on|on|on|on|in|at|during|for|over|throughout|all of|for the whole of|||) {on:3 March}|in {on:2015}|on {on:3 March} (and|and on|and again on) {on:9 April}|on {on:3} and {on:5 March}|on {on:3 March}, {on:9 March} and {on:9 April}|(on|at) {on:3 March} for {length:<length>}"
  onward: "<start>|<start>|from {from:<t>} (on|onward|onwards|forward)|after {after:<t>}|from {from:now}( on|)|<start> (until further notice|for good|indefinitely)|permanently <start>|(from|starting|beginning) in {from:3 days}"
  when: <range>|<range>|<range>|<range>|<range>|<range>|<range>|<range>|<range>|<onward>|(for {length:<length>}|until {last:<t>}|from {from:now} until {last:<t>}|<repeat>|<repeat>)
  repeat: "(on |){extra:Sundays}|{extra:every Sunday} (<start>|from {from:<t>} to {last:<t>})|on {extra:Sundays}(,|) <start>|{extra:every day} (from {from:9:00} to|between {from:9:00} and) {last:11:00}|from {from:9:00} to {last:11:00} {extra:every day}"
  then: "(during (that|this) (time|period|window|stretch)|in that (time|window|period)|while it lasts|over those days|for the duration|throughout|as a result|meanwhile|then|on those dates|at that point)(,|) |||||||"
  planned: "(is|are) (planned|scheduled|expected|forecast|due|booked|set|announced|coming|on the calendar)( for| to run|||)|(will|is to|is due to) (take place|run|happen|be held|occur|last|be in force|hit)|(takes place|runs|is on|lasts|arrives)|has been (announced|scheduled|confirmed|booked|called)"
  announce:
    - "<cause> <planned> <when>"
    - "<cause> <planned> <when>"
    - "(there (will be|is)|we (have|are running|are planning|expect)|<people> (have announced|plan|have scheduled|warn of)|<site> (faces|will host|is holding)) <cause> <when>"
    - "<when>(,|) (there will be <cause>|<cause> <planned>)"
    - "<cause> (starts|begins|will start|will begin|kicks off|is due to start|sets in|opens) (<at> |){from:<t>}(,|) and (ends|finishes|will end|runs until|lasts until|continues through|goes on until|wraps up) (<at> ||){last:<t>}"
    - "<cause> (starts|begins|will start|arrives|is due) (<at> |){from:<t>}( and (lasts|will last|runs for|goes on for|should take|continues for)|, lasting|. It (lasts|will last|runs for)) <about>{length:<length>}"
    - "(a {length:3-day} <event> (starts|begins|is planned from|is due to begin) (<at> |){from:<t>}|<cause> has been (moved|rescheduled|brought forward|postponed) (from 9 April |)(to {on:3 March}|and now runs <range>)|<cause> (is going ahead|will go ahead as planned|has not been cancelled and runs) <range>)"
  back: >-
    ||||||||| (After that|Afterwards|Then|Once it is over), <generic> (will|should) (return|go back|revert) to (normal|<usual>).|
     (Nothing else is expected to change|Outside that window nothing changes|No other changes are planned|It is a one-off|The other days are unaffected|Before and after, it is business as usual).

  scheduled:
    - "<subject> <will> (<move.base>|be <state>) <when><why>.<back>"
    - "<subject> (<will> <move.base>|<will> be <state>|<move.s>|(is|are) <state>) <when><why>."
    - "<when>(,|,|) <subject> <will> (<move.base>|be <state>)<why>.<back>"
    - "<because>, <subject> <will> (<move.base>|be <state>) <when>."
    - "<cause> (<will> <push.base>|<will> <push.base>|<push.s>) <when>.<back>"
    - "<cause> <when> <will> <push.base>.<back>"
    - "<when>(,|) <cause> <will> <push.base>."
    - "<announce>(. |. |; |, and |, so |: | - )<then><effect>(||| during it| while it lasts| for as long as it runs| in that period| then).<back>"
    - "<announce>(. |. |; |, and |, so )<then><effect>."
    - "<announce>(, which <will> <push.base>| and <will> <push.base>|, <push.ing>|, with <change>( expected|)|, (when|during which) <effect>)."
    - "<expect> <change> <when><why>.<back>"
    - "(<effect><why>. (This|It|The change|That) (applies|holds|lasts|runs|is expected|will happen) <when>|<effect> (when|while|because|as) <announce>|<cause> is coming. <when>, <effect>|<change> is (expected|forecast|planned) <when><why>|(expect|we expect) <subject> to <move.base> <when><why>)."
    - "((<event>|<mass>) <when>(:|,| -|;) (<quantity> <state>|<change>|expect <change>|<quantity> [up]{size:+20%})|<when>: <cause>, (<change>|<quantity> <state>)|<cause> \\(<when>\\) <will> <push.base>|<quantity> <state> <when>( \\(<event>\\)|))(.|)"
    - "(<cause> (usually|typically|always|tends to) <push.s>. The next (one |)<planned> <when>|<announce>. (Last time|In the past|On earlier occasions), (it|such an event) <push.past>(, and the same is expected again|)|<announce>. It was first thought to be worth 20%, but now <effect>)."
    - <chained>
    - <chained>
    - <chained>
  knock_on: "(, so|, and so|, which means|. As a result,|; therefore|, meaning that|. Because of that,|, and) (<subject> <will> <move.base>|<subject> <will> be <state>|<expect> <change>|<subject> (typically|usually|normally|generally) <move.s>( in such conditions| at such times| when that happens|))"
  chained:
    - "<cause> (runs|lasts|takes place|is on|is held|is scheduled|is forecast) <when>(,|) and (<push.s>|<push.s>|<will> <push.base>|<people> (think|say|believe) it will <push.base>)."
    - "<announce>(; |. |, and )<subject> (typically|usually|normally|generally|always|tends to) <move.s>( in such (weather|conditions|cases)| at such times| during these| when that happens|)."
    - "((prices|fares|fees|tolls|temperatures|wages|taxes|interest rates) (will |)(rise|fall|go up|drop|are cut|are raised) by 20%|(a rival|a competitor|the neighbouring <place>|another <place>|the other <place>|the railway|the main road|one of the 20 <place>s|half of <site>) (is|will be) (closed|shut|offline|opening|out of action)|the temperature will (reach|drop to) 20 degrees|20 (staff|guests|machines|new <word>s) (are away|arrive|will be added)) <when>(<knock_on>|<knock_on>|, which <will> <push.base>|, <push.ing>)."
    - "<cause> (\\(<when>\\)|\\({from:<t>} (to|-) {last:<t>}\\)|\\({from:<t>} (to|-) {last:<t>}\\)|, (running|due|live|planned) <when>,|- <when> -) (<will> <push.base>|<push.s>)."
    - "(there (will be|is) <cause>|<cause> <planned>) <when>, (when|during which|while|at which time|and) <subject> <will> (be <state>|<move.base>)."
    - "(<people> (think|believe|reckon|estimate|assume|suspect|calculate)|it (looks as if|seems that|is likely that)|our (estimate|guess|assumption) is that|suppose that|the plan assumes that) (<cause> <when> <will> <push.base>|<subject> <will> <move.base> <when><why>)."
    - "(<people> (have|has) (budgeted|planned|allowed|prepared) for|get ready for|prepare for|anticipate|we are (expecting|looking at|heading for)|the (forecast|outlook|plan) (calls for|shows|is for)) <change>( for|,|||) <when><why>."
    - "(<change> (will (come|arrive|be seen|show up|occur|follow)|is (coming|due|on the cards)) <when><why>|<subject> <will> <move.base> (while|when|as) <cause> (lasts|is on|takes place), <when>)."
  closed: >-
    [zero](closed|closed|closed|shut|shut|shut down|closed down|offline|out of service|switched off|turned off|out of action|suspended|
    idle|down|not operating|not running|not open|not trading|unavailable|powered down|stopped|halted|taken offline|paused|
    disconnected|closed to (the public|traffic|visitors)|(completely|fully|temporarily) (closed|shut)|out of order|sold out|out of stock|empty)
  close: "[zero](~close|~close|~shut|~shut down|~close its doors|~go offline|~stop (running|operating|trading|production)|~cease operations|~suspend (service|operations)|~stay (shut|closed)|~pause|~go dark)"
  nothing: "|||||(, so|, and|;|.) (there will be no <things>|<subject> will be zero|nothing will be (sold|produced|recorded|used)|expect no <quantity>|no <things> are expected|<subject> will drop to zero)|, with no <things>"
  reopen: "(reopens|will reopen|opens again|resumes|restarts|is back|is back in service|comes back online|will be running again|returns to service)"
  stoppage:
    - "<site> (is|is|will be|will be|is going to be|is to be|stays|remains) <closed> <when><why><nothing>."
    - "<site> (is|will be) <closed>( for <mass>||) <when><nothing>(.|)"
    - "(we are|we're|we will be|we'll be|everything is||<place>) <closed> <when><why>(.|)"
    - "<when>(,|) <site> (is|will be) <closed><why><nothing>."
    - "(<because>, |||)(<site> (will <close.base>|<close.s>|is <close.ing>)|we (will <close.base>|are <close.ing>)) <when><nothing>."
    - "[zero](<site> (will not|won't|does not|cannot) (open|operate|run|trade|be open|produce anything)|no <things> (will be|are|can be) (accepted|taken|made|served|possible|allowed|recorded)|nothing (is|will be) (sold|produced|shipped|delivered)|there (is|are|will be) no (<things>|<quantity>|service)|nobody (can|will) (use|visit|enter) <site>|no (<things>|<quantity>)) <when><why>."
    - "<site> (<close.s>|will <close.base>) <at> {from:<t>}<why>( and|, and|. It) <reopen> <at> {stop:<t>}."
    - "[zero](a (full|complete|total|planned) (shutdown|closure|outage|stoppage)( of <site>|) <planned> <when>|(closure|shutdown|<place> closure|planned outage)(:|) <when>|<people> will (close|shut|switch off|shut down) <site> <when><why>|<site> (is|will be) <closed> <start>(, reopening| and <reopen>) <at> {stop:<t>})."
    - "(<site> is <closed> (until|through) {last:<t>}|<site> (is <closed> and |)<reopen>[zero] <at> {stop:<t>}|<site> (<close.s>|will <close.base>) (for good|permanently) (<at> {from:<t>}|after {after:<t>}))."
    - "(<announce>|(staff|the crew|drivers|we|the owners) (are|will be) (on strike|away|on holiday|moving premises) <when>)(,|) (and|so|and so|which means) (<site> (is|will be) <closed>|[zero]<site> (won't|will not|is not going to|can't) (be (operating|open|running|working|trading)|open|run|operate)|[zero]there will be no (<things>|<quantity>))."
    - "[zero]((all |all |every one of the |)(<things>|services|trains|flights|sailings|classes|shifts|operations) (are|will be|have been) (cancelled|suspended|stopped|halted|put on hold|withdrawn|banned|prohibited)( for|||) <when><why>|<site> (is not going to be|won't be|isn't|will not be) (open|running|operating|in use|in service|available|working) <when><why>|(do not|don't) (expect|count on|plan for) any (<things>|<quantity>) <when><why>|<site> (has to|must|needs to|is going to|plans to) <close.base> <when><why>)."
    - "(<subject> (stops|ceases|pauses|is halted|goes to zero)[zero]|<site> <close.s>|we <close.base>) <at> {from:<t>}( and|, and|, then|;) (resumes|restarts|starts again|comes back|reopen|returns|is back to normal) <at> {stop:<t>}."
    - "<site> (is|will be) <closed> (<at> {on:<t>} and (will be |is |)open as usual <at> 9 April|<when>, and open (as usual|on all other days))."
  once: >-
    ||| (It|This|That) (will not|won't|is not expected to|is unlikely to|should not) (happen again|recur|be repeated|come back|return).|
     (It|This|That) was (a one-off|a one-time event|an isolated incident|exceptional|an anomaly|temporary|not typical).|
     (No repeat is expected|Nothing like it is planned|The problem has been fixed|Things have since returned to normal|It is over now|Do not expect it again|Ignore it when forecasting|The cause has been removed|There will be no second one).
  reckoned: "was (expected|forecast|predicted|estimated|thought|reckoned|projected|likely) to"
  happened: took place|happened|occurred|ran|struck|hit|was held|lasted|was in force|came
  odd: "([up](spike|surge|peak|jump|bump|rise|high readings|excess)|[down](dip|drop|slump|trough|fall|low readings|shortfall)|[zero](zeros|gap|zero readings|flat line at zero))"
  one_off:
    - "[past]<subject> <moved> <range><why>.<once>"
    - "[past]<range>(,|) (<subject> <moved><why>|<cause> <push.past>).<once>"
    - "[past](<cause>|a one-off <event>|a one-time <event>) (<push.past> <range>|<range> <push.past>)(.<once>|.<once>|, (but|and) (it|this) (will not|won't) (recur|happen again|be repeated).)"
    - "[past](<cause> <happened> <range>|there was <cause> <range>)((. |; |, and )<then><past_effect>|, <push.ing>|, which <push.past>| and <push.past>).<once>"
    - "[past]the <odd>( of <step>||) (seen |recorded |||)<range>(, <about>{size:20%},||||) (was (caused by|due to|down to|the result of)|came from|reflects) <cause>(.<once>|, which (is over|will not recur|has ended).)"
    - "[past](<site> (was <closed>|<close.past>) <range><why>|(we saw|there was) <change> <range><why>|<because>, <subject> <moved> <range>).<once>"
    - "[past][ignore]((the (sensor|meter|logger|counter|gauge) (was (faulty|broken|miscalibrated|stuck|being tested)|malfunctioned|gave false readings)|<generic> (were|are) (wrong|unreliable|corrupted|invalid|not representative|distorted|erroneous)|(please |)(ignore|disregard|discard) (<generic>|the outliers)|<cause> (distorted|disturbed|disrupted|affected|skewed) <subject>) <range>|(<generic>|the anomaly|the unusual values|the outliers) <range> (should be ignored|came from a glitch|were a recording error|are not to be trusted)).<once>"
    - "[past](<range>(,|) <cause> <reckoned> <push.base>|<cause> <range> <reckoned> <push.base>|<cause> <reckoned> <push.base> <range>|(there was <cause>|<cause> <happened>) <range>(, which <reckoned> <push.base>|(. |; |, and )(<pronoun> <reckoned> (<move.base>|be <state>)|(its|the) (expected|estimated|likely) (effect|impact) was <change>)|, with <pronoun> (expected|thought) to be <state>)).<once>"
    - "[past](<subject> <range> (reflect|reflects|include|show the effect of|were affected by|were shaped by) <cause>(, when (it|they) (was|were) <state>|, which <push.past>|, when (it|they) <reckoned> be <state>)|(ignore|disregard|discount|leave out) the <odd> <range>(, which (was due to|came from) <cause>|)|<subject> <moved> <range> (because of|owing to) <cause> (that|which) (won't be back|will not return|is over|has been fixed)|<site> (had to|was forced to) <close.base> <range><why>).<once>"
    - "[past](do not expect a repeat of|there will be no repeat of|ignore) <cause>(, which| that) <push.past> <range>."
    - "[past]<cause> (began|started) <at> {from:<t>} and (ended <at> {last:<t>}|lasted {length:<length>})(. <then><past_effect>|, <push.ing>).<once>"
  since: "(since|since|since|ever since|from|starting|as of) {from:<t>}"
  ends:
    - "(it|this|that|<cause>|the (work|situation|effect|measure|disruption)) (ends|will end|finishes|is due to end|will be over|stops|expires|is lifted|runs out|will finish|wraps up|is set to end) (<at>|<at>|after|at the end of) {last:<t>}"
    - "(it|this|that|<cause>) (lasts|will last|continues|will continue|goes on|runs|stays in (place|force)|holds|will stay that way|persists) (until|through|till|up to and including|to) {last:<t>}<incl>"
    - "(<generic>|<subject>|things) (will|should|(is|are) expected to) (return to normal|be back to normal|recover|go back to <usual>|revert|return to <usual>|normalise) (<at> {stop:<t>}|from {stop:<t>}( on|)|by {stop:<t>}|after {last:<t>})"
    - "((its|the) (last|final) (day|affected reading|step) (is|will be) {last:<t>}|normal (service|operation|conditions|levels) (resumes|returns|will resume) (<at>|from) {stop:<t>}|(from|as of) {stop:<t>}(,|) (it no longer applies|the effect is gone|all is back to normal)|after {last:<t>}(,|) (it is over|<generic> will return to normal|the effect (stops|disappears))|it (ends|will be over) in {last:3 days})"
  recover: "|||, (after which|and then|when) <generic> (will|should) (return to normal|recover|go back to <usual>)|. (After that|Then), (expect normal levels|<generic> will be back to normal)"
  ongoing: "<subject> (has|have) been (running |||)<state><why>|<cause> has (been <push.ing>|<push.done>)|<cause> has (been <push.ing>|<push.done>)|<site> has been <closed><why>"
  current: "<subject> (is|are) (currently |now |at present |temporarily |still ||)(running |||)<state><why>|<cause> is (currently |still ||)<push.ing>|<cause> (currently |)<push.s>"
  temporary:
    - "[past](<ongoing> <since>|<since>(,|) <ongoing>)(. |. |; |, but |, and )<ends><recover>."
    - "[past](<ongoing> <since>|<since>(,|) <ongoing>)(. |. |; |, but |, and )<ends><recover>."
    - "[past]<cause>(, which (began|started) <at> {from:<t>},| that (began|started) <at> {from:<t>}|, (in force|under way|in place|ongoing) <since>,) (is <push.ing>|has <push.done>|<push.s>)((. |; |, but )<ends>| (until|through) {last:<t>}| and (ends|will end) <at> {last:<t>})<recover>."
    - "[past]<cause> ((began|started|set in) <at> {from:<t>}|has been (under way|in force|in place|going on) <since>)( and (has <push.done>|is <push.ing>|<push.s>)|, <push.ing>|. (Since then|While it lasts), <pronoun> (has been|have been|is|are) <state>)(. |; )<ends>."
    - "[past](<cause> ((began|started) <at> {from:<t>}|has been (in place|running|in effect) <since>) and (lasts until|runs until|will end <at>|continues through|goes on till|ends after|stops after) {last:<t>}|<cause> (is in (force|effect|place)|is under way|runs) from {from:<t>} <to> {last:<t>})(. |; |, and )(<then><pronoun> (is|are) <state>(| while it lasts| until then| in the meantime)|(it|this) <push.s>)(|, and (then|afterwards) (return|go back) to normal|<recover>)."
    - "(<subject> (is|are) (currently |now ||)<state> (because of|due to|owing to) <cause>(, which| that) (ends|finishes|will end|is due to finish|stops) <at> {last:<t>}|<cause>(, which| that) is <push.ing>(,|) (ends|will be over|finishes) <at> {last:<t>})<recover>."
    - "[past](<ongoing>(| lately| recently| for some time| for 3 days| for a while)(. |; |, but )<ends>|<ongoing> <since>(.|, and this is permanent.|, and no end is in sight.| and will stay so (until|through) {last:<t>}.))"
    - "(<current>(. |; |, but )<ends>.|<current> (until|through) {last:<t>}.|<current>, and will (remain so|stay that way|continue) for (another |){length:3 days}.|[past]<current>, as it has <since>(. |; )<ends>.)"
    - "[past](<cause>(, which| that) has (<push.done>|been <push.ing>) <since>(,|) (ends|will end|finishes|is due to end) <at> {last:<t>}<recover>|<at> {last:<t>}(,|) <cause> (ends|comes to an end)(. It| that|; it) has <push.done> <since>|the <odd>( of <step>|) <since> (is temporary|is due to <cause>|comes from <cause>)(. |; |, and )<ends>|<site> has been <closed> <since> and <reopen> <at> {stop:<t>}|<ends>(. Until then|; until then|. For now), <current>, as <since>)."
  level: "<amount>|<amount>|<amount>|<amount>|<amount>|{size:20%}|{size:zero}"
  cannot: "(cannot|can't|will not|won't|must not|may not|will never|can never|never|(is|are) not allowed to|shall not|can no longer|does not)"
  limited:
    - "[cap]((will be|is|are|is to be) (capped at|limited to|restricted to|held to|clipped at|throttled to|curtailed to|constrained to|rationed to) (at most |a maximum of |no more than ||||)<level>|(has|will have|faces|will be subject to) (a|an upper|a hard) (cap|ceiling|limit|maximum) of <level>|(will |)(top out|max out|saturate) at <level>)"
    - "[cap](<cannot> (exceed|go above|rise above|go over|pass|top|be higher than|be more than|climb past|go beyond|surpass) <level>|(will|must|has to|should) (stay|remain|be|be kept|be held) (below|under|at or below|at most|no higher than|no more than|less than|within) <level>|(will be|is) <level> (at most|or less|or lower)|(is|are|will be) bounded (above|from above) (by|at) <level>|can (be|reach|go) (up to|at most|no higher than|only as high as) <level>|(is|are|will be) (less than or equal to|never more than|never above|never higher than) <level>)"
    - "[floor]((will be|is|are) (floored at|guaranteed to be at least|kept above|held at or above|supported at|propped up at|topped up to at least|maintained at no less than) <level>|(has|will have|will be subject to) a (floor|minimum|lower limit|lower bound|guaranteed minimum) of <level>|(will |)bottom out at <level>)"
    - "[floor](<cannot> ((fall|drop|go|dip|sink|be) (below|under|beneath)|be (lower|less) than) <level>|(will|must|has to|should) (stay|remain|be|be kept) (above|over|at or above|at least|no lower than|no less than|greater than) <level>|(will be|is) <level> (at least|or more|or higher)|<cannot> (be|go) {size:negative}|(is|are|will be) bounded (below|from below) (by|at) <level>|(is|are|will be) (greater than or equal to|never less than|never below|never lower than) <level>)"
    - "[between](will|must|should) (stay|remain|lie|be|be kept) (between {size:<n>} and|within {size:<n>} to|in the range {size:<n>} to|at least {size:<n>} and at most|above {size:<n>} and below) {extra:<n>}<unit>"
  limit: "([cap](a (cap|ceiling|maximum|limit|quota|upper limit|upper bound|hard limit) of <level>)|[floor](a (floor|minimum|lower limit|lower bound|guaranteed minimum|minimum level) of <level>))"
  limits:
    - "[cap]((~cap <subject> at|(~limit|~restrict|~throttle) <subject> to( at most| no more than||)|(~keep|~hold) <subject> (below|under|at or below|to at most|at no more than)) <level>|(~stop|~prevent|~keep) <subject> from (exceeding|rising above|going over|passing) <level>|~allow (at most|no more than|only) <level>)"
    - "[floor]((~keep|~hold|~maintain) <subject> (above|at or above|at no less than|at a minimum of|at least at) <level>|(~stop|~prevent|~keep) <subject> from (falling|dropping|going) (below|under) <level>|(~guarantee|~ensure|~require) (at least|no less than) <level>)"
    - "(~impose|~set|~put|~introduce|~place) <limit>( on <subject>||)"
  bound_when: <onward>|from {from:<t>} on|<onward>|<onward>|<onward>|<onward>|<range>|<range>|until {last:<t>}
  bound_tail: "||||| (Anything beyond that is cut off|The limit is strict|It stays in place indefinitely|Otherwise the usual pattern holds|Nothing else changes)."
  bound:
    - "(<subject> <limited> <bound_when><why>|<bound_when>, <subject> <limited>|<bound_when>, <subject> <limited>|<bound_when>, <subject> (will be subject to|will have|faces) ([cap]a (maximum|cap|ceiling)|[floor]a (minimum|floor)))."
    - "<subject> <limited> <bound_when><why>.<bound_tail>"
    - "<bound_when>(,|,|) <subject> <limited><why>.<bound_tail>"
    - "(<because>, |||)<subject> <limited>(.|.| at any time.| in the future.|<why>.)"
    - "(<rule> (will <limits.base>|<limits.s>) <bound_when>|<bound_when>(,|) <rule> (will <limits.base>|<limits.s>)|<because>, <subject> <limited> <bound_when>).<bound_tail>"
    - "(<limit>( on <subject>|) ((applies|will apply|is in force|is imposed|holds) <bound_when>|(takes effect|comes into force|starts|begins) <at> {from:<t>})<why>|<bound_when>(,|) there (is|will be) <limit><why>|the ([cap](maximum|highest possible value|capacity|ceiling)|[floor](minimum|lowest possible value|floor)) (is|will be) <level>( <bound_when>|))."
    - "<rule> (takes effect|comes into force|starts|begins|is introduced|is switched on|arrives) <at> {from:<t>}((. |; |: |, so |, and )(from then on, |after that, |from that point |||)<pronoun> <limited>|, <limits.ing>| and (will <limits.base>|<limits.s>)|. It <limits.s>)."
    - "([cap]<site> (can|will|is able to) (only (take|handle|carry|make|serve|supply|hold)|(take|handle|carry|make|serve|supply|hold) (up to|at most|no more than|a maximum of)) <level>|[cap](no (value|reading) (will|can) (exceed|be above)|nothing (above|over)) <level>( is possible| is allowed|)|[floor](no (value|reading) (will|can) (fall|be) (below|under)|there will always be at least) <level>|[cap](anything|everything|whatever is) (above|over|beyond) <level> (is|will be) (cut off|turned away|refused|clipped))( <bound_when>| <bound_when>|)<why>."
  wave: "(a|a slow|a long|a slow, regular|a longer|an underlying|a gradual) (cycle|cycle|cycle|oscillation|wave|swing|rhythm|<word> cycle|seasonal cycle|tide)"
  period: "<about>{length:3 days}"
  of_period: "(of|lasting|with a period of|that repeats every|with a length of|that takes|that comes round every|spanning|that recurs every) <period>"
  crest: "(peaks|will peak|peaked|crests|tops out|is at its highest|reaches its (peak|maximum|top|high point)|last peaked|next peaks) (<at>|around|near) {peak:<t>}|(peaks|will peak|peaked) <at> {peak:<t>}|(bottoms out|is at its lowest|reaches its (trough|low point|minimum)) <at> {trough:<t>}"
  a_peak: "(a|its|the next|the last|one|one of its) (peak|peaks|crest|high point|maximum|high|top) (<at>|around|due <at>) {peak:<t>}|a peak <at> {peak:<t>}|(a|its) (trough|low point|minimum) <at> {trough:<t>}"
  height: "[cycle]an amplitude of <step>|[cycle](a swing|swings) of <step> (either way|each way|either side of <usual>|above and below <usual>|up and down)|[swing](a (range|swing) of |)<step> (from (trough to peak|peak to trough|low to high|top to bottom)|between its high and its low)"
  sways: "[cycle]((moves|swings|shifts|carries|pushes) <pronoun> (by |)<step> (either way|up and down|above and below <usual>|in each direction|to either side)|(adds|adds up to) <step> at (the|its) (peak|top|height)( and takes (as much|the same) away at the (trough|bottom)|)|(raises and lowers|lifts and lowers) <pronoun> by (up to |)<step>|(swings|varies) by (plus or minus |±)<step>)|has <height>"
  follows: "<subject> (follows|has|rides on|moves in|goes through|is subject to|shows) <wave>|there is <wave>|<cause> (drives|causes|creates|sets up) <wave>|(beneath the short-term pattern|underneath) (lies|runs) <wave>"
  unseen: "||||, (longer than the record|too long to see in the data|which the history only partly shows)"
  cycle:
    - "[cycle]<follows> <of_period><unseen>(. It|, which|; it| that) <crest>( and <sways>|, with <height>|. It <sways>|, (moving|swinging|going|ranging) <step> (above and below <usual>|either way|up and down|(on|to) (either|each) side of the (mean|average))|. (The|Its) amplitude is <step>|, (at |when it is |)<step> above (<usual>|its midpoint|the mean)|)."
    - "[cycle]<follows> <of_period>(,|) with (<a_peak> and <height>|<height> and <a_peak>|<height>, (peaking|cresting) <at> {peak:<t>}|<a_peak>)."
    - "[cycle]<follows> (with (a period|a length) of <period> and <height>|<of_period>(,|) (with|and) <height>|with <height> and a period of <period>|<of_period> that <sways>)(. |; |, and )(one of its peaks|a peak|its next (peak|high)|the (top|crest) of the cycle|its last maximum) (is|was|falls|comes|fell|occurs) <at> {peak:<t>}."
    - "[cycle](<wave> <of_period> <sways>(. It| and|; it) <crest>|a {length:3-day} (cycle|oscillation|<word> cycle) (with <height> <crest>|<sways> and <crest>|<crest> and <sways>))."
    - "[cycle]<subject> (rises and falls|oscillates|swings|cycles|goes up and down|waxes and wanes) (by <step> (either way |)|slowly |)(every|over|once every|with a period of) <period><why>(, with <a_peak>|, peaking <at> {peak:<t>}|. (It|The cycle) <crest>|. The (next |last |)(peak|high) (is|was|falls|comes|is due) <at> {peak:<t>})."
    - "[cycle]<follows><unseen>(. |: )((One|A full|Each) (cycle|turn|round) (takes|lasts) <period>|Its (period|length) is <period>|It repeats every <period>)(, |; |. |, and )(it <crest>|(a|the) peak (falls|comes|is|was) <at> {peak:<t>})(, and |. )(it <sways>|(the|its) amplitude is <step>)."
  other:
    - "<subject> <will> (<move.base>|be <state>)<why>."
    - "(<at> {from:<t>}(,|) <subject> <will> <move.base> (and stay there|for good|permanently)|<cause> (opens|starts|launches|takes effect) <at> {from:<t>}(, and from then on|. From then on,|. After that,) <effect>|(once|when|after) <cause> (ends|is over|begins) <at> {from:<t>}, <effect>)."
    - "[up](we are running|there (is|will be)|we have) (a promotion|a sale|a big advertising campaign|a special offer|a discount|a 20% off sale) <range>."
    - "<subject> (will not be|won't be) (closed|zero|lower) (<at> 9 April|as feared)(, but|; instead) <effect> <when>."
    - "<subject> <will> (<move.base>|be <state>) <range>(,|) (and|then|and then|but) [new](<move.base>|be <state>) <range>."

  # Text that must change nothing
  any_when: "[void]<range>"
  side: >-
    the (staff canteen|staff room|gift shop|visitor toilets|meeting room|reception desk|mail room|staff car park|archive|
    accounts department|press office|personnel office|lost property desk|intranet|bike shed|break room)
  paper: >-
    the (logo|sign|letterhead|brochure|newsletter|annual report|handbook|manual|dashboard|spreadsheet|uniform|name badge|
    front door|fence|mission statement|contact list|insurance policy|file format|colour scheme|noticeboard|chart|lobby|
    phone number|email address|documentation|licence|lease|label|casing|rota template|<word> report)
  person: "(the|a|our) (manager|director|owner|caretaker|analyst|receptionist|accountant|intern|technician|founder|supervisor|new colleague|auditor|photographer|journalist|student)|Maria|Mr <word>"
  gathering: "(a|the) (staff meeting|board meeting|team lunch|training course|first-aid course|retirement party|book club|photo exhibition|budget review|quiz night|webinar|routine review|records audit|staff survey|charity raffle|awards dinner|planning meeting|workshop on <word>|annual general meeting|paperwork check)"
  revise: ~repaint|~redesign|~update|~replace|~review|~rename|~reprint|~renew|~translate|~archive|~publish|~sign|~move|~clean|~approve|~photograph|~file
  idle:
    - "<paper> (will be|was|is being|is due to be|has been) <revise.done> (<any_when>|<any_when>|[void]<onward>)(.|.|, at a cost of 20 euros.|, for the first time in 3 days.)"
    - "<gathering> (<planned>|<happened>) <any_when>(.|.|, and 20 people (will attend|came).|. It (lasts|lasted) 3 days.|, with 20% of staff taking part.)"
    - "<any_when>(,|) (<person> (will <revise.base>|<revise.past>) <paper>|<gathering> <planned>|<person> (is|will be|was) (on leave|away|on holiday|visiting|at a conference))."
    - "<person> ((is|will be|was) (on leave|away|on holiday|working from home) <any_when>|(retires|joined|turns 20|celebrates a birthday|got married|starts|was appointed|gave a talk) <at> 3 March|has (worked|been) (here|in charge|at <site>) (since <t>|for 3 days)|(will <revise.base>|<revise.past>) <paper> <any_when>)."
    - "[void](<side> (is|will be|was) <closed> <range>|the (price of (coffee|lunch|postage) in <side>|cost of (stationery|printing|<paper>)|(length|size|page count|font size) of <paper>|(stationery|training|travel) budget) (<will> <move.base>|<moved>) <when>|(attendance at|the guest list for|the budget for) <gathering> (<limited>|<will> <move.base>) <when>)."
    - "<site> (was (built|founded|opened|installed|renamed|bought|last inspected|commissioned) <at> <t>|(celebrates|marks) its anniversary <at> <t>|won an award <at> <t>|has been (run|owned|managed) by <people> since <t>|(is|will be) open as usual <any_when>|gets a new (name|logo|sign|manager) <at> <t>)( and (has|employs) 20 (staff|people)||)."
    - "(<generic>|the records|the results|these data) ((will be|were|are) (<revise.done>|exported|backed up|copied|presented|sent to <people>|stored in a new database|shared with <people>|plotted|checked)) (<any_when>|[void]<onward>|every 3 days|every day)(.|.|, in a report of 20 pages.|, which takes 3 days.)"
    - "(a survey|a poll|a study|a review) (<at> <t> |<any_when> |)(found|showed) that (20%|half|a third|20) of (staff|<things>|readers) (like|prefer|recognise|had heard of|approve of) <paper>."
    - "[void]<subject> (will (stay|remain|be) (the same|unchanged|normal|as usual)|(is|are) not expected to change|will follow the usual pattern|(was|were) (normal|as expected|typical)|will not (<rise.base>|<fall.base>|change|be affected)) <when>."
    - "(no (closures|changes|events|disruptions|promotions|outages|works) are (planned|expected|scheduled)|nothing (unusual|special) (is planned|is expected|happened)|it is business as usual|(nobody|no one) (expects|foresees|predicts) (any|a) (change|rise|drop|disruption|closure)|(we do not|we don't) expect (any|a) (change|rise|drop|surprise)|there is no reason to expect a (change|rise|fall)) <any_when>."
    - "(a|the) (<word> (club|society|choir|band|team|class)|local (artist|author|school|charity|historian)|(film|book|podcast|article|exhibition) about <word>s) (meets|performs|comes out|is shown|gives a talk|holds its (reunion|open evening|annual dinner)|is published|is on tour|celebrates its anniversary) <any_when>."
    - "[void]((<person>'s (salary|commute|phone bill|rent|pension)|the price of (gold|coffee beans|stamps|<word>s) (abroad|in <far>|overseas)|the (population|area) of <far>|(the share price|the profit) of an unrelated firm) (<will> <move.base>|<moved>) <when>)."
  aside:
    - "(this is|the series (shows|records|is|measures)|these are|the data (cover|show)|we track) <subject>(| at <site>|, in <word>|, measured every 3 days|, recorded daily| since <t>| from 3 March to 9 April)."
    - "<site> (has|employs|serves|covers|owns|is home to) <about>20 (staff|people|rooms|<things>|hectares|square metres|<word>s)(| and 20 <word>s)."
    - "<site> (is|lies|stands) (in the north|near the river|20 km from the coast|on a hill|in a small town|20 metres above sea level|next to <site>|3 minutes from the station)."
    - "(<generic> (is|are) (recorded|logged|taken|collected|rounded|reported) (automatically|by hand|every 3 days|at 9:00|to 20 decimal places|by <people>|once a day|twice a day|every day)|the (sensor|meter|logger) (is model 20|has serial number 20|is accurate to 20%|cost 20 dollars|weighs 20 kg|is painted <word>|has a warranty of 3 days|is one of 20))."
    - "(thanks for your help|let me know if you have questions|see the attached file|<person> keeps the records|<paper> is <word>|<people> declined to comment|the weather has been pleasant|<person> likes <word>|nothing else is known|call 20 for details|see page 20|one of the <things> wrote a kind letter|the feedback was positive)."
    - "(<subject> (averaged|(is|are) (usually|typically|normally) about|stood at|has averaged|peaked at) 20<unit>(| <at> <t>| so far)|the (average|mean|record|latest value|long-run average) (is|was) 20<unit>|<subject> (usually peaks|is usually highest|tends to be (low|high)) (at 9:00|on Sundays|in 3 March|in summer)|<subject> (makes up|accounts for) 20% of the total)."
    - "<word> <word> (and|of|with|in) (the |)<word> (20|<at> 3 March|<word>|for 3 days|20%) <word>."
    - <about_record>
    - <about_record>( <about_record>|)
  about_record:
    - "(the (record|file|table|history|series|log) (so far |)(holds|has|contains|lists|runs to|is made up of)|there are|we have) (20 <word>s|20 rows|20 values|3 readings)(| so far| in all)."
    - "(the (first|earliest|latest|last|most recent) (reading|value|entry|measurement|row) (was taken|was logged|is dated|dates from|falls|is|was made) (<at> |)<t>|(reading|entry|row|value|sample) (number |no. |)20 (belongs to|is dated|was taken <at>|corresponds to|is for|carries the timestamp) <t>|(the record|logging|the series|measurement) (begins|began|starts|started|ends|stops) <at> <t>|the (data|history) (runs|run|covers the period) from 3 March to 9 April)."
    - "(<generic> (are|is|come) (3 days apart|spaced 3 days apart|(taken|logged) (every 3 days|at intervals of 3 days)|(given|measured|expressed) in (<word>|kW|%|degrees)|listed (in time order|oldest first)|rounded( in the same way| to 20 places|))|the (unit|step|interval|spacing) is (<word>|mg/L|3 days)|(nothing|no (reading|value|row)) (was left out|is missing|has been removed|was edited)|there (are no gaps|is one (reading|value) (every|for each) 3 days))."
  called_off: (has been|was|is now|is) (cancelled|canceled|called off|scrapped|abandoned|withdrawn|dropped|postponed indefinitely|shelved)|will (not|no longer) (go ahead|take place|happen)|is (not|no longer) (happening|going ahead|planned)|is off
  after_all: "|||, so (<subject> (will|should) be normal|no change is expected|expect nothing unusual|<site> stays open)"
  cancelled:
    - "[void](<cause>|the (closure|shutdown)) (planned |scheduled |announced |that was (planned|due) |)(for |)<range>(, which (would have <push.done>|was expected to <push.base>),|||) <called_off><after_all>."
    - "[void](<cause> (was (expected|going|due|meant|supposed) to <push.base>|would have <push.done>)|<site> was (going|due|supposed|meant) to (be <closed>|<close.base>)|<subject> (was|were) (expected|forecast) to <move.base>) <when>(, but|. However,|;) (it|this|that|the plan) <called_off><after_all>."
    - "[void](<site> (will not|won't|will no longer|is not going to) (be <closed>|<close.base>) <when>( after all|)|(the plan|a proposal) to (<push.base>|<limits.base>) <when> (<called_off>|was rejected)|(rumours|reports|claims) that (<subject> will <move.base>|<site> will be <closed>) <when> (are|were|proved) (false|wrong|unfounded)|<limit> (planned|proposed) <onward> <called_off>|<people> (cancelled|called off|dropped) <cause> (planned for|due) <range>)."
    - "[void]<announce>(, and|.) <effect>. (Update: |Correction: |However, |But )(it|this|the event) <called_off>."
  # Reports of ordinary readings, and guesses at what might happen
  figure: "(|||\\$)20<unit>"
  earlier: "(3 March|last week|3 days ago|the (week|month|year) before|the previous reading|the same time last year)"
  compared: "(|||<about>)(<figure>|20%) ((more|less|higher|lower) than|above|below|under|over) <earlier>|(up|down) (<figure>|20%) (from|on) <earlier>|(a|an) (rise|fall|increase|decrease) of <figure> (from|since|on) <earlier>|unchanged from <earlier>"
  maybe: "may|might|could|may well|could (possibly|potentially|perhaps)"
  drift: "(<rise.base>|<fall.base>|stabilise|fluctuate|level off|stay volatile|remain (high|low|stable|uncertain))( slightly| further| gradually|||)"
  term: "(in|over) the (short|medium|long|near) (term|run)( \\(the next 3 days\\)| \\(3 days\\)|)|(in|over) (the coming months|the next 3 days)|going forward|at some point"
  commentary:
    - "(<subject>|the (average|national|latest|weekly) <quantity>) (was|stood at|came to|closed at|averaged|reached|<rise.past> to|<fall.past> to|<rise.past> again to|<fall.past> for 3 days in a row to) <figure> (on|as of|in the week to|for) 3 March(, <compared>|, <compared> (and|but) <compared>|, which is <compared>|)."
    - "(as of|on|by) 3 March, <subject> (was|is|stood at|had reached) <figure>(, <compared>|, <compared> and <compared>|, compared with <figure> <at> 3 March)."
    - "(<term>, |||)<subject> <maybe> <drift>( or <drift>|)( <term>||)(, depending on <cause>|, perhaps (reaching|averaging|testing|nearing) <about><figure>( or (more|less|higher|lower)|)|, possibly (by 20%|to <figure>|staying between 20 and <figure>)| if <cause> continues|)( <term>||)."
    - "(if (the trend|this|<cause>) (continues|holds|persists)|on (current|recent) trends|all else being equal|in one scenario), <subject> (<maybe>|<maybe>|(is|are) likely to continue to) <drift>(, (potentially|possibly|perhaps) (reaching|averaging|ranging from 20 to|exceeding|dropping below) <figure>( or (more|lower|higher)|)|)( <term>|)."
    - "(<term>, <subject> (is|are|will be) (hard to predict|uncertain|likely to (be influenced by|depend on) <cause>|expected to (fluctuate|remain stable|follow the trend))|(it is (unclear|too early to say)|nobody knows) whether <subject> will <drift> <term>)."
  far: "(another|a different|a distant|an unrelated|a separate|some other) (city|town|region|country|site|<place>|<place>|company|district)"
  not_here: "||(. |; |, but )(this (site|one|series|<place>) is (not affected|unaffected)|it has no bearing (here|on this series)|ours (is not affected|stays open|carries on as usual)|nothing changes here)"
  elsewhere:
    - "[void](in|at) <far>(,|) (<cause> <will> <push.base>|<subject> <will> <move.base>|<site> (is|will be) <closed>|<subject> <limited>|<cause> <push.past>) <when><not_here>."
    - "[void](<cause> in <far> (<will> <push.base>|<push.past>) there <when>|<quantity> (in|at) <far> (<will> <move.base>|<moved>|<limited>) <when>|(a <place> in <far>|<far>) (is|will be) <closed> <when>|(elsewhere|abroad|far from here), <cause> <will> <push.base> <when>)<not_here>."
  harmless:
    - "[void]<announce>(, but|. However,|;|, and|.) (it|this|that) ((will have|has|should have) no (effect|impact|bearing|influence) on <subject>|(will not|won't|does not|is not expected to|should not) (affect|change|alter|touch|disturb) <subject>|makes no difference( to <subject>|)|is (unrelated|irrelevant) to <subject>)."
    - "[void](<cause> <range> (had no effect on|did not affect|will not affect|left no mark on|will make no difference to) <subject>|<announce>, with no (effect|impact) on <subject>|despite <cause>, <site> (stays|will remain|is) open <range>|<announce>(, but|;) <subject> (will be unaffected|should stay as usual|will not change))."

validation:
  quantity: "gate receipts|sap flow|salinity|churn|dwell time|tonnage|brightness|payroll|mileage|acidity"
  things: diners|swimmers|subscribers|crates|referrals|lorries
  place: aquarium|brewery|laundrette|quarry|ski lift|smelter|bookshop|marina
  event: regatta|walkout|monsoon|giveaway|overhaul|landslide|carnival|sandstorm
  mass: resurfacing|fumigation|rewiring|smog
  rise: ~balloon|~rocket|~advance|~ramp up|~rise|~increase
  fall: ~dwindle|~sag|~dive|~recede|~fall|~drop
  raise: ~amplify|~enlarge|~buoy|~raise|~lift
  reduce: ~diminish|~erode|~shrink|~lessen|~cut|~lower
  gain: upswing|hike|uptick|rise
  loss: contraction|falloff|plunge|drop
  will: "(looks|seems) (certain|bound) to|is anticipated to|is tipped to|will"
  planned: is pencilled in|is slated|has been arranged|is in the diary|will be staged
  closed: "[zero](shuttered|locked up|mothballed|out of commission|not in operation|off line|closed for business)"
  called_off: has been axed|fell through|was abandoned|has been ruled out
  gathering: "(a|the) (committee hearing|leaving do|chess evening|safety briefing)"
  paper: "the (mascot|welcome mat|org chart|style guide|plaque)"
  once: "| That episode is behind us.| It was a freak occurrence.| We do not foresee another."
  scheduled:
    - "With <cause> on the way <when>, <subject> <will> <move.base>."
    - "Brace for <change> <when>: <cause> <planned>."
    - "<announce>. Our best guess is that <pronoun> will <move.base> as long as it goes on."
    - "<when> is when <cause> <will> <push.base>."
    - "<subject> <will> <move.base> <when>, the reason being <cause>."
    - "<cause>, which <planned> <when>, <will> <push.base>."
  one_off:
    - "[past]Looking back, <cause> <push.past> <range>, never to return."
    - "[past]If <subject> <moved> <range>, that is because of <cause>.<once>"
    - "[past]<cause>, now over, <push.past> <range>.<once>"
  temporary:
    - "[past]For now <current>; that started <at> {from:<t>} and is to cease <at> {last:<t>}."
    - "[past]<ongoing> <since>, though only until {last:<t>}."
    - "[past]<since> <ongoing>. Relief comes <at> {stop:<t>}, when all is normal again."
  bound:
    - "<rule> means that, <bound_when>, <subject> <limited>."
    - "Whatever happens, <subject> <limited> <bound_when>."
    - "<bound_when>, <limit> is enforced<why>."
