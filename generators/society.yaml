domain: society
scenarios:
  - name: jobless-claimants
    split: test
    setting: the number of people claiming unemployment benefit in a town
    unit: people
    freq: QS
    min_length: 48
    max_length: 160
    mechanism: occupancy
    params: {stay: 2.2, count: 1300}
    level: 1300
    decimals: 0
    noise: 2.3
    input: {name: the rate of layoffs, lever: arrivals, change: 1.42}
    notices: {up: a shipyard's temporary closure, down: a public works scheme}
    influences:
      site: in the town
      elsewhere: [in the capital, in the isles]
      aside: the fee for a fishing licence
      effort: {event: a public works scheme, sources: contractors, each: 20, unit: hires a quarter, lever: stay, change: 0.6}
      rule: {event: a round of lay-offs at the shipyard, gauge: the price of steel, limit: 800, unit: dollars a tonne, lever: arrivals, change: 1.5}
    causes:
      - title: Steelworks collapses
        text: the steelworks collapses, and layoffs at its suppliers slowly peter out
        mark: spike
        lever: arrivals
        change: 1.9
        why: Most jobs go at once, and people then find other work.
      - title: Benefit time-limited
        text: a new law shortens the time for which benefit can be claimed
        mark: fall
        lever: stay
        change: 0.7
        why: Each claimant leaves the register sooner.
      - title: Dam being built
        text: a dam project hires anyone available until it is finished
        mark: dip
        lever: stay
        change: 0.68
        why: People find work faster in the meantime.
      - title: Mills automating
        text: the town's mills begin to automate, faster every year
        mark: climb
        lever: arrivals
        change: 1.9
        why: Ever more people are laid off.
    lookalikes:
      law: >-
        People lose their jobs mostly in winter, and claim for about a year and a half on average.
      period: 4
      params: {cycle: 3, peak: 0, width: 0.25, stay: 5.9, count: 1300}
      noise: 0.4
      max_length: 192
      causes:
        - text: employers lay off a different number of people each season
          lever: arrivals
          pace: gradual
          swings: scaled
          why: Each winter's intake then has another size, and the total takes time to follow.
        - text: the time that claimants take to find work changes
          lever: stay
          pace: gradual
          swings: same
          why: Each winter's intake is as large as before, while the number who remain changes bit by bit.
        - text: the fixed allowance for postal claims is entered wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong fixed correction shifts every count by the same amount at once.
        - text: the sample of claims is grossed up with a wrong multiplier
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: remand-prisoners
    split: train
    setting: the number of people held in a region's jails awaiting trial
    unit: people
    freq: MS
    min_length: 48
    max_length: 384
    mechanism: occupancy
    params: {stay: 2.8, count: 940}
    level: 940
    decimals: 0
    noise: 1.8
    input: {name: the number of arrests, lever: arrivals, change: 1.42}
    notices: {up: a police crackdown, down: a series of extra court sittings}
    causes:
      - title: Lawyers' strike
        text: defence lawyers strike until their fees are settled
        mark: hump
        lever: stay
        change: 1.48
        why: Each prisoner waits longer for trial in the meantime.
      - title: Bail reform
        text: a law grants bail for most minor offences
        mark: fall
        lever: arrivals
        change: 0.7
        why: Fewer people are held from then on.
      - title: Judges retiring
        text: judges begin to retire without being replaced
        mark: climb
        lever: stay
        change: 1.9
        why: Trials are delayed more and more.
      - title: Temporary courts
        text: temporary courts sit until their funding ends
        mark: dip
        lever: stay
        change: 0.68
        why: Cases are heard sooner in the meantime.

  - name: shelter-dogs
    split: train
    setting: the number of dogs in a county's animal shelters
    unit: dogs
    freq: W
    min_length: 48
    max_length: 384
    mechanism: occupancy
    params: {count: 310}
    level: 310
    decimals: 0
    noise: 1.1
    input: {name: the number of dogs brought in, lever: arrivals, change: 1.42}
    notices: {up: a round-up of strays, down: an adoption drive}
    influences:
      site: at the county's dog shelters
      elsewhere: [at the county's cat shelters, at the county's pony refuges]
      aside: the budget for stationery
      effort: {event: an adoption drive, sources: volunteer groups, each: 4, unit: events a week, lever: stay, change: 0.6}
      rule: {event: a round-up of strays, gauge: the rate of complaints, limit: 40, unit: a week, lever: arrivals, change: 1.5}
    causes:
      - title: Adoption fees waived
        text: adoption fees are waived for a campaign
        mark: dip
        lever: stay
        change: 0.68
        why: Dogs find homes sooner while it runs.
      - title: Landlords ban pets
        text: the largest landlord adopts a permanent ban on pets
        mark: rise
        lever: arrivals
        change: 1.43
        why: More dogs are given up from then on.
      - title: Neutering scheme
        text: a free neutering scheme begins to reach more and more households
        mark: slide
        lever: arrivals
        change: 0.53
        why: Ever fewer unwanted dogs are born.
      - title: Kennels capped
        text: inspectors set a strict limit on how many dogs may be kept
        mark: clipped
        why: The count cannot pass the limit.
    lookalikes:
      law: >-
        Dogs are brought in mostly at weekends, and wait for about ten days on average to be adopted.
      only: up
      freq: D
      period: 7
      params: {cycle: 3, peak: 0.8, width: 0.25, stay: 10, count: 310}
      noise: 0.25
      causes:
        - text: the shelters take in dogs from an area of another size
          lever: arrivals
          pace: gradual
          swings: scaled
          why: Each week's intake then has another size, and the total takes time to follow.
        - text: a change in the adoption fee alters how long dogs wait
          lever: stay
          pace: gradual
          swings: same
          why: Each week's intake is as large as before, while the number who remain changes bit by bit.
        - text: a kennel that is always full is reclassified in the count
          lever: offset
          pace: sudden
          swings: same
          why: A kennel that is always full changes the total at once, and has no cycle.
        - text: the total is estimated from one shelter with a wrong multiplier
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: burglaries
    split: train
    setting: the number of burglaries in a city
    unit: burglaries
    freq: W
    min_length: 64
    max_length: 384
    mechanism: cascade
    params: {count: 150}
    level: 150
    decimals: 0
    noise: 0.8
    input: {name: the number of active burglars, lever: background, change: 1.9}
    notices: {up: a holiday exodus, down: a police operation}
    causes:
      - title: Victims' locks upgraded
        text: a permanent scheme gives new locks to every burgled home and its neighbours
        mark: fall
        lever: branching
        change: 0.16
        why: Each burglary leads to fewer repeats nearby.
      - title: Curfew
        text: a curfew keeps everyone at home until it is lifted
        mark: dip
        lever: background
        change: 0.5
        why: Few homes stand empty in the meantime.
      - title: Street lights off
        text: street lights are switched off to save money, until protests bring them back
        mark: hump
        lever: background
        change: 2.0
        why: Burglars have more cover in the meantime.
      - title: Counting rule changed
        text: a permanent rule counts attempted break-ins as burglaries
        mark: rise
        lever: sensor
        change: 1.9
        why: More incidents fall under the same heading.

  - name: hashtag-posts
    split: test
    setting: the number of social media posts about a national rail company
    unit: posts
    freq: 2h
    min_length: 64
    mechanism: cascade
    params: {cycle: 1.3, peak: 0.62, width: 0.2, count: 260}
    period: 12
    level: 260
    decimals: 0
    noise: 0.85
    input: {name: the number of people with something to say, lever: background, change: 1.6}
    notices: {up: a timetable change, down: a holiday closure, stop: an outage of the platform}
    causes:
      - title: Scandal breaks
        text: a scandal about the company breaks, and the public slowly loses interest
        mark: spike
        lever: background
        change: 2.3
        why: Attention is greatest at first.
      - title: Reposting restricted
        text: the platform makes reposting harder for good
        mark: fall
        lever: branching
        change: 0.27
        why: Each post prompts fewer others.
      - title: Platform blocked
        text: the platform is blocked on mobile networks for a while
        mark: dip
        lever: background
        change: 0.6
        why: Fewer people can post until the block is lifted.
      - title: Collection quota
        text: the platform limits how many posts can be collected in each interval
        mark: clipped
        why: The count cannot pass the quota.
    lookalikes:
      law: >-
        Passengers write new posts, mostly by day. The other three quarters of all posts are replies, which come some
        hours after the post or reply that they answer.
      only: down
      freq: 6h
      period: 4
      params: {cycle: 2.4, peak: 0.5, width: 0.25, branching: 0.75, memory: 0.4, count: 4000}
      level: 900
      noise: 0.07
      causes:
        - text: the number of passengers who write new posts changes
          lever: background
          pace: gradual
          swings: scaled
          why: The cycle comes from the new posts, so it changes with them, and the chains that follow take time to catch up.
        - text: the chance that a post or reply draws a reply changes
          lever: branching
          pace: gradual
          swings: same
          why: The cycle comes from the new posts, which are as before, while the chains that follow change link by link.
        - text: the fixed deduction for posts by bots is entered wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong fixed correction shifts every count by the same amount at once.
        - text: the sample of posts is grossed up with a wrong multiplier
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: party-members
    split: train
    setting: the number of paid-up members of a political party
    unit: thousand members
    freq: YS
    min_length: 48
    max_length: 96
    mechanism: adoption
    level: 180
    decimals: 0
    noise: 0.85
    input: {name: the recruitment effort, lever: advertising, change: 2.3}
    notices: {up: a recruitment drive, down: a suspension of local branches}
    causes:
      - title: Charismatic leader
        text: a new leader causes a sensation, which slowly wears off
        mark: spike
        lever: advertising
        change: 6.0
        why: Recruits flock in at first, and then fewer.
      - title: Party splits
        text: one wing breaks away for good and takes its supporters along
        mark: fall
        lever: market
        change: 0.81
        why: The party appeals to fewer people from then on.
      - title: Base shrinking
        text: the industries that its supporters work in begin to die out
        mark: slide
        lever: market
        change: 0.68
        why: It has ever fewer people to draw on.
      - title: Unpopular coalition
        text: the party sits in an unpopular coalition, then leaves it
        mark: dip
        lever: churn
        change: 1.6
        why: Members resign faster while it lasts.

  - name: language-learners
    split: validation
    setting: the number of people enrolled in a city's evening language classes
    unit: people
    freq: QS
    min_length: 96
    max_length: 160
    mechanism: adoption
    params: {cycle: -0.4, peak: 0.5, width: 0.15}
    period: 4
    level: 1100
    decimals: 0
    noise: 1.4
    input: {name: the publicity for the classes, lever: advertising, change: 2.3}
    notices: {up: a period of free enrolment, down: a closure of the main college}
    causes:
      - title: Citizenship test
        text: a language test becomes a permanent condition of citizenship
        mark: rise
        lever: market
        change: 1.22
        why: Many more people need the classes.
      - title: Classes moved
        text: the classes are held on a remote site until the college is rebuilt
        mark: dip
        lever: churn
        change: 1.6
        why: More students drop out in the meantime.
      - title: Home study spreading
        text: courses for study at home begin to win over more people every year
        mark: slide
        lever: market
        change: 0.68
        why: Ever fewer want a classroom.
      - title: Poster campaign
        text: the city funds a publicity campaign until the next election
        mark: hump
        lever: advertising
        change: 2.8
        why: More people sign up while it runs.

  - name: museum-visitors
    split: train
    setting: the number of visitors to a science museum
    unit: visitors
    freq: D
    max_length: 512
    mechanism: demand
    params: {cycle: 0.7, peak: 0.78, width: 0.12, count: 1250}
    period: 7
    level: 1250
    decimals: 0
    noise: 2.3
    input: {name: the ticket price, lever: price, change: 1.44}
    notices: {up: a touring exhibition, down: a closure of the main gallery, stop: a staff strike}
    influences:
      site: at the science museum
      elsewhere: [at the portrait gallery, at the botanic garden]
      aside: the insurance premium
      effort: {event: a radio campaign, sources: radio stations, each: 12, unit: adverts a day, lever: customers, change: 1.7}
      rule: {event: a closure of the glass-roofed hall, gauge: the midday temperature, limit: 28, unit: °C, lever: customers, change: 0.65}
    causes:
      - title: Tickets subsidised
        text: a permanent grant pays most of the ticket price
        mark: rise
        lever: price
        change: 0.69
        why: More people come when it is cheap.
      - title: Dinosaur exhibition
        text: a touring dinosaur show visits, then moves on
        mark: hump
        lever: customers
        change: 1.49
        why: It draws extra visitors while it is there.
      - title: School holidays
        text: the schools are on holiday for a while, so families come on any day
        mark: damped
        lever: cycle
        change: 0.15
        why: Weekdays look like weekends.
      - title: Turnstile counter fails
        text: staff enter the same estimate every day until the counter is repaired
        mark: stuck
        why: One number is repeated.

  - name: library-loans
    split: test
    setting: the number of books lent by a city's libraries
    unit: thousand books
    freq: MS
    max_length: 384
    mechanism: demand
    params: {cycle: 0.3, peak: 0.55, second: 0.6, second_peak: 0.22, width: 0.1, count: 2000}
    period: 12
    level: 92
    decimals: 1
    noise: 1.4
    input: {name: the number of card holders, lever: customers, change: 1.33}
    notices:
      up: a reading challenge
      down: a refurbishment of the central library
      stop: a closure of all branches
    influences:
      site: at the city's libraries
      elsewhere: [at the college's libraries, at the village's library]
      aside: the budget for window cleaning
      effort: {event: a reading campaign, sources: outreach teams, each: 20, unit: school visits a month, lever: customers, change: 1.6}
      rule: {event: a cut in opening hours, gauge: the price of heating gas, limit: 60, unit: euros per MWh, lever: customers, change: 0.7}
    causes:
      - title: Branches closed
        text: several branches are closed for good
        mark: fall
        lever: customers
        change: 0.75
        why: Fewer people live near a library from then on.
      - title: Central library rebuilt
        text: the central library shuts for rebuilding, then reopens
        mark: dip
        lever: customers
        change: 0.73
        why: Its readers go without in the meantime.
      - title: City growing
        text: a long boom begins to draw ever more families to the city
        mark: climb
        lever: customers
        change: 1.7
        why: There are more and more readers.
      - title: Fees abolished
        text: borrowing fees and fines are abolished
        mark: rise
        lever: price
        change: 0.75
        why: More people borrow when it is free.

  - name: passport-wait
    split: train
    setting: the time taken to issue a passport
    unit: days
    freq: W
    max_length: 384
    mechanism: queue
    level: 24
    decimals: 1
    noise: 0.85
    input: {name: the number of applications, lever: arrivals, change: 1.27}
    notices: {up: a rush before a fee increase, down: a period of overtime}
    causes:
      - title: Borders reopen
        text: a long travel ban ends, and the pent-up applications gradually tail off
        mark: spike
        lever: arrivals
        change: 1.36
        why: Most people apply straight away.
      - title: Extra checks
        text: a law adds a background check to every application
        mark: rise
        lever: service
        change: 0.85
        why: Each one takes more work from then on.
      - title: Offices going digital
        text: the offices begin to go digital, one after another
        mark: slide
        lever: service
        change: 1.48
        why: Applications are handled faster and faster.
      - title: Staff seconded
        text: many clerks are lent to another ministry, and later return
        mark: hump
        lever: service
        change: 0.84
        why: Fewer clerks handle the same work in the meantime.
