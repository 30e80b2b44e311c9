domain: computing
scenarios:
  - name: api-latency
    split: test
    setting: the mean response time of a web service
    unit: ms
    freq: min
    mechanism: queue
    level: 180
    decimals: 0
    noise: 1.4
    input: {name: the request rate, lever: arrivals, change: 1.27}
    notices: {up: a load test, down: a pause in batch traffic}
    influences:
      site: on the web service
      elsewhere: [on the mail service, on the print service]
      aside: the licence fee for the dashboard
      effort: {event: a load test, sources: load generators, each: 20, unit: requests a second, lever: arrivals, change: 1.3}
      rule: {event: a start-up of standby servers, gauge: the surplus of solar power, limit: 40, unit: kW, lever: service, change: 1.3}
    causes:
      - title: Slow release
        text: a release with an inefficient database query goes live and stays
        mark: rise
        lever: service
        change: 0.85
        why: Every request takes more work from then on.
      - title: Borrowed servers
        text: spare servers are lent to the service for a while, then taken back
        mark: dip
        lever: service
        change: 1.25
        why: Extra capacity shortens the queue while it is there.
      - title: Push notification
        text: a push notification sends users to the app all at once, and they drift away
        mark: spike
        lever: arrivals
        change: 1.36
        why: The crowd is largest at first and then thins.
      - title: Traffic moved
        text: a large share of the clients is moved to another cluster for good
        mark: fall
        lever: arrivals
        change: 0.69
        why: The servers have less to do from then on.

  - name: build-backlog
    split: train
    setting: the mean number of jobs waiting on a build farm
    unit: jobs
    freq: 3h
    max_length: 1024
    mechanism: queue
    params: {wait: 0, cycle: 0.3}
    period: 8
    level: 14
    decimals: 1
    noise: 1.1
    input: {name: the rate of code submissions, lever: arrivals, change: 1.18}
    notices: {up: a release deadline, down: a code freeze}
    causes:
      - title: Runners offline
        text: a rack of build machines is off until its switch is replaced
        mark: hump
        lever: service
        change: 0.84
        why: Jobs pile up while capacity is missing.
      - title: Build cache
        text: a shared build cache is switched on permanently
        mark: fall
        lever: service
        change: 1.22
        why: Each job finishes sooner from then on.
      - title: More tests required
        text: a rule adds a long security scan to every build
        mark: rise
        lever: service
        change: 0.84
        why: Each job takes longer from then on.
      - title: Metrics outage
        text: the monitoring agent crashes and is restarted later
        mark: gap
        why: Nothing is recorded while it is down.

  - name: cpu-temperature
    split: test
    setting: the temperature of a server's processor
    unit: °C
    freq: 10s
    mechanism: heating
    level: 62
    spread: 6
    decimals: 1
    bounds: [20, 100]
    noise: 1.1
    input: {name: the processor load, lever: load, change: 1.17}
    notices: {up: a stress test, down: an idle period}
    influences:
      site: on the data-centre server
      elsewhere: [on the workshop laptop, on the reception desktop]
      aside: the disk quota for logs
      effort: {event: a stress test, sources: worker processes, each: 40, unit: jobs a second, lever: load, change: 1.25}
      rule: {event: a boost of the fans, gauge: the temperature of the power supply, limit: 55, unit: °C, lever: cooling, change: 1.35}
    causes:
      - title: Video encoding job
        text: a video encoding job runs until it is finished
        mark: hump
        lever: load
        change: 1.17
        why: The processor draws more power while it works.
      - title: Fans at maximum
        text: an administrator fixes the fans at full speed for good
        mark: fall
        lever: cooling
        change: 1.48
        why: More air carries more heat away.
      - title: Fan fails
        text: one of the fans dies and is not replaced
        mark: rise
        lever: cooling
        change: 0.75
        why: Less air passes over the heat sink from then on.
      - title: Stop-start workload
        text: a stop-start test suite runs for a while at the same average load
        mark: rough
        lever: noise
        change: 4.5
        why: Power jumps about from moment to moment.
    lookalikes:
      law: >-
        A job heats the processor in one burst every 20 seconds. Its heavy heat sink takes a minute or so to settle
        after any change.
      only: up
      period: 2
      params: {cycle: 2.4, peak: 0.5, width: 0.25, rate: 0.43, ambient: 0.6}
      level: 42
      noise: 0.5
      causes:
        - text: the job does a different amount of work in each burst
          lever: load
          pace: gradual
          swings: scaled
          why: Each burst then adds another amount of heat, and the metal takes time to follow.
        - text: the fans on the heat sink are set to another speed
          lever: cooling
          pace: gradual
          swings: same
          why: Each burst still adds as much heat, while the heat left over from earlier ones builds up.
        - text: the driver adds a wrong constant to the sensor's value
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the driver scales the sensor's value by a wrong factor
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: rack-exhaust
    split: train
    setting: the exhaust air temperature of a server rack
    unit: °C
    freq: h
    mechanism: heating
    params: {cycle: 0.25, peak: 0.62}
    period: 24
    level: 35
    spread: 3.3
    decimals: 1
    noise: 0.85
    input: {name: the computing load, lever: load, change: 1.17}
    notices: {up: a model training run, down: a maintenance window}
    causes:
      - title: Servers added
        text: more servers are installed in the rack
        mark: rise
        lever: load
        change: 1.15
        why: The rack gives off more heat from then on.
      - title: Air conditioner down
        text: one of the room's air conditioners is down until it is repaired
        mark: hump
        lever: ambient
        change: 1.6
        why: The rack draws in warmer air in the meantime.
      - title: Overseas traffic
        text: the load is balanced for a while with a region on the other side of the world
        mark: damped
        lever: cycle
        change: 0.15
        why: Day and night loads even out.
      - title: Service retired
        text: the busiest service on the rack is retired
        mark: fall
        lever: load
        change: 0.82
        why: The servers do less work from then on.
    lookalikes:
      law: >-
        The servers run a batch of work once every 8 minutes. The rack's metal stores heat, and takes about half an
        hour to settle after any change.
      only: up
      freq: min
      period: 8
      params: {cycle: 2.4, peak: 0.5, width: 0.25, rate: 0.11, ambient: 0.6}
      level: 30
      decimals: 2
      noise: 0.5
      causes:
        - text: each batch is given a different amount of computing to do
          lever: load
          pace: gradual
          swings: scaled
          why: Each burst then adds another amount of heat, and the metal takes time to follow.
        - text: the air flow through the rack is set to another rate
          lever: cooling
          pace: gradual
          swings: same
          why: Each burst still adds as much heat, while the heat left over from earlier ones builds up.
        - text: the thermometer's zero point is configured wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the thermometer's scale factor is configured wrongly
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: error-log-rate
    split: train
    setting: the number of errors logged by a cluster of services that retry failed calls
    unit: errors
    freq: min
    min_length: 64
    mechanism: cascade
    params: {count: 140}
    level: 140
    decimals: 0
    noise: 0.49
    input: {name: the rate of first failures, lever: background, change: 1.9}
    notices: {up: a failure drill, down: a quiet period for batch jobs}
    causes:
      - title: Aggressive retries
        text: a configuration with more retries per failure is rolled out for good
        mark: rise
        lever: branching
        change: 1.6
        why: Each failure now sets off more failures.
      - title: Bug fixed
        text: a fix for the most common crash is deployed
        mark: fall
        lever: background
        change: 0.53
        why: Fewer calls fail in the first place.
      - title: Cache wiped
        text: the cache is wiped, and calls time out until it has gradually refilled
        mark: spike
        lever: background
        change: 3.1
        why: Failures are worst with an empty cache and ease as it fills.
      - title: Circuit breakers trial
        text: circuit breakers that stop retries are tried for a while, then removed
        mark: dip
        lever: branching
        change: 0.16
        why: Failures stop breeding failures during the trial.
    lookalikes:
      law: >-
        Fresh errors come mostly from a job that runs every 5 minutes. The other three quarters of all errors are
        failed retries, which come a minute or two after the error or retry that they follow.
      only: up
      period: 5
      params: {cycle: 2.4, peak: 0, width: 0.25, branching: 0.75, memory: 0.3, count: 4000}
      level: 600
      noise: 0.07
      causes:
        - text: the number of calls that the job makes in each run changes
          lever: background
          pace: gradual
          swings: scaled
          why: The cycle comes from the fresh errors, so it changes with them, and the chains that follow take time to catch up.
        - text: the chance that an error leads to a failed retry changes
          lever: branching
          pace: gradual
          swings: same
          why: The cycle comes from the fresh errors, which are as before, while the chains that follow change link by link.
        - text: a steady health check, never retried, changes how often it fails
          lever: offset
          pace: sudden
          swings: same
          why: Errors that are never retried change the count at once, and these have no cycle.
        - text: the share of the errors that the logger keeps is changed
          lever: sensor
          pace: sudden
          swings: scaled
          why: Another share of every count is recorded at once, swings included.

  - name: malware-detections
    split: train
    setting: the number of newly infected computers found across a large network
    unit: computers
    freq: D
    min_length: 64
    max_length: 365
    mechanism: epidemic
    params: {count: 160}
    level: 160
    decimals: 0
    noise: 1.1
    input: {name: the rate of contact between machines, lever: contact, change: 1.8}
    notices: {up: a phishing campaign, down: a network lockdown}
    causes:
      - title: Network segmented
        text: firewalls are put between departments permanently
        mark: fall
        lever: contact
        change: 0.48
        why: Each infected machine reaches fewer others.
      - title: Poisoned email
        text: a mass email with an infected attachment arrives, and ever fewer people open it
        mark: spike
        lever: imports
        change: 7.6
        why: Most of the damage is done at once, then it tails off.
      - title: Patches lapse
        text: security updates stop, and known holes begin to accumulate
        mark: climb
        lever: contact
        change: 3.1
        why: The worm spreads more and more easily.
      - title: Scanner licence lapses
        text: the scanner's licence lapses on many machines until it is renewed
        mark: dip
        lever: reporting
        change: 0.54
        why: Infections go unfound in the meantime.

  - name: app-daily-users
    split: validation
    setting: the number of people using a workplace chat app each day
    unit: users
    freq: D
    min_length: 48
    max_length: 512
    mechanism: adoption
    params: {cycle: -0.4, peak: 0.79, width: 0.12}
    period: 7
    level: 1300
    decimals: 0
    noise: 1.4
    input: {name: the advertising budget, lever: advertising, change: 2.3}
    notices: {up: a free trial offer, down: a holiday shutdown, stop: a planned outage}
    influences:
      site: in the chat app's home market
      elsewhere: [in the recipe app's home market, in the golf app's home market]
      aside: the fee for a trademark
      effort: {event: an advertising push, sources: agencies, each: 400, unit: adverts a day, lever: advertising, change: 3.0}
      rule: {event: a suspension of the free tier, gauge: the price of cloud storage, limit: 30, unit: dollars a terabyte, lever: churn, change: 1.6}
    causes:
      - title: Android version
        text: the app is released for a second phone platform
        mark: rise
        lever: market
        change: 1.22
        why: Many more people are able to use it from then on.
      - title: Rival improving
        text: a rival app begins to match its features, one after another
        mark: slide
        lever: churn
        change: 2.1
        why: Users leave at a growing rate.
      - title: Advertising campaign
        text: an advertising campaign runs until its budget is spent
        mark: hump
        lever: advertising
        change: 2.8
        why: Sign-ups outrun departures only while it runs.
      - title: Dashboard job stalls
        text: the reporting job stalls and keeps serving its last result until it is fixed
        mark: stuck
        why: The same figure is repeated every day.

  - name: heap-size
    split: test
    setting: the memory used by a leaky service that is restarted on a schedule
    unit: MB
    freq: h
    mechanism: wear
    params: {feedback: 0.2, wear: 0.6}
    period: [4, 24]
    level: 900
    decimals: 0
    noise: 0.85
    input: {name: the number of connected clients, lever: load, change: 1.33}
    notices: {up: a bulk import, down: a diversion of traffic, stop: a planned shutdown}
    causes:
      - title: Larger model loaded
        text: a new version that loads a much larger lookup table is deployed
        mark: rise
        lever: baseline
        change: 1.6
        why: Even a freshly started process needs more memory.
      - title: Clients rerouted
        text: some clients are routed elsewhere during a migration, then brought back
        mark: dip
        lever: load
        change: 0.73
        why: Fewer connections need less memory in the meantime.
      - title: Customers onboarding
        text: a large customer begins to connect its branches, a few at a time
        mark: climb
        lever: load
        change: 1.6
        why: Ever more connections are held in memory.
      - title: Exporter down
        text: the metrics exporter is down until its certificate is renewed
        mark: gap
        why: No readings are collected.
    lookalikes:
      law: >-
        The service keeps a fixed table in memory, and piles up garbage at a steady rate. Every 4 minutes, a collector
        frees about half of the garbage.
      only: up
      setting: the memory used by a service whose garbage collector runs on a timer
      freq: min
      period: 4
      params: {wear: 1.6, feedback: 0, residue: 0.5}
      noise: 0.15
      causes:
        - text: each request leaves a different amount of garbage behind
          lever: wear
          pace: gradual
          swings: scaled
          why: Each climb between collections then has another height, and the leftovers take several to follow.
        - text: the collector frees a different share of the garbage
          lever: service
          pace: gradual
          swings: same
          why: Each climb between collections is as high as before, while the leftovers change from one to the next.
        - text: the fixed table is swapped for one of a different size
          lever: baseline
          pace: sudden
          swings: same
          why: The table is part of every reading at once, and does not touch the climbs.
        - text: the monitor counts memory pages at the wrong page size
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: game-sessions
    split: train
    setting: the number of players connected to an online game
    unit: players
    freq: h
    min_length: 48
    max_length: 2048
    mechanism: occupancy
    params: {cycle: 0.9, peak: 0.8, width: 0.15, count: 900}
    period: 24
    level: 900
    decimals: 0
    noise: 3
    input: {name: the rate of logins, lever: arrivals, change: 1.42}
    notices:
      up: a double-rewards event
      down: a rival game's launch weekend
      stop: a server maintenance window
    causes:
      - title: Streamer's shout-out
        text: a famous streamer praises the game, and the buzz wears off
        mark: spike
        lever: arrivals
        change: 1.9
        why: Newcomers rush in at once, then interest fades.
      - title: Playtime limit
        text: a permanent limit on session length comes into force
        mark: fall
        lever: stay
        change: 0.7
        why: Each player stays connected for less time.
      - title: Console version
        text: the game is released on a second platform
        mark: rise
        lever: arrivals
        change: 1.43
        why: More people can play from then on.
      - title: Login cap
        text: a hard cap is put on simultaneous connections
        mark: clipped
        why: The count cannot pass the cap at busy times.
    lookalikes:
      law: >-
        Players connect mostly when a round opens, every 5 minutes, and stay for about 7 minutes on average.
      freq: min
      period: 5
      params: {cycle: 3, peak: 0, width: 0.25, stay: 7.2, count: 900}
      noise: 0.4
      causes:
        - text: the game's place on a portal changes how many players come
          lever: arrivals
          pace: gradual
          swings: scaled
          why: Each round's intake then has another size, and the total takes time to follow.
        - text: a patch to the game changes how long players stay
          lever: stay
          pace: gradual
          swings: same
          why: Each round's intake is as large as before, while the number who remain changes bit by bit.
        - text: the fixed deduction for test accounts is entered wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong fixed correction shifts every count by the same amount at once.
        - text: one server's count is multiplied by a wrong number of servers
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: link-throughput
    split: train
    setting: the traffic on a residential broadband link
    unit: Gbit/s
    freq: 2h
    max_length: 2048
    mechanism: demand
    params: {cycle: 1.0, peak: 0.86, second: 0.6, second_peak: 0.58, width: 0.13}
    period: 12
    level: 18
    decimals: 1
    noise: 3
    input: {name: the number of subscribers, lever: customers, change: 1.44}
    notices: {up: a major sports tournament, down: a partial rerouting, stop: a fibre replacement}
    causes:
      - title: Local video cache
        text: a video cache is installed on the subscribers' side of the link
        mark: fall
        lever: customers
        change: 0.69
        why: Popular films no longer cross the link.
      - title: Game update released
        text: a huge game update is released, and downloads tail off as players get it
        mark: spike
        lever: customers
        change: 1.9
        why: Most players download it straight away.
      - title: Town connected
        text: a neighbouring town is connected through the same link
        mark: rise
        lever: customers
        change: 1.45
        why: It serves more homes from then on.
      - title: Rate limiter
        text: a rate limiter is put on the link, below its evening demand
        mark: clipped
        why: Traffic cannot exceed the limit.
