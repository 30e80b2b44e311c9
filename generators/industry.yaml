domain: industry
scenarios:
  - name: lathe-cutting-force
    split: test
    setting: the cutting force on a lathe whose tool is changed on a schedule
    unit: N
    freq: 5min
    mechanism: wear
    period: [4, 14]
    level: 820
    decimals: 0
    noise: 0.85
    input: {name: the depth of cut, lever: load, change: 1.27}
    notices: {up: a run of roughing cuts, down: a run of finishing cuts, stop: a stop for inspection}
    causes:
      - title: Hard batch
        text: a batch of unusually hard steel is machined until it runs out
        mark: hump
        lever: load
        change: 1.3
        why: Hard steel resists the tool while the batch lasts.
      - title: Lighter cuts
        text: the program is changed for good to take shallower cuts
        mark: fall
        lever: load
        change: 0.78
        why: Less metal is removed on each pass.
      - title: Blunter tool grade
        text: the shop changes for good to a cheaper tool with a blunter edge
        mark: rise
        lever: baseline
        change: 1.48
        why: Even a new tool needs more force.
      - title: Dynamometer unplugged
        text: the force sensor is borrowed for another machine, then returned
        mark: gap
        why: Nothing is measured in between.
    lookalikes:
      law: >-
        The force is what a sharp tool needs, plus an amount that grows as the edge dulls. Every 30 minutes, honing
        takes away about half of the dullness.
      only: up
      setting: the cutting force on a lathe whose tool is honed on a schedule
      period: 6
      params: {wear: 1.6, feedback: 0, residue: 0.5}
      noise: 0.15
      causes:
        - text: a change of coolant alters how much each cut dulls the edge
          lever: wear
          pace: gradual
          swings: scaled
          why: Each climb between honings then has another height, and the leftovers take several to follow.
        - text: a change of stone alters how well each honing restores the edge
          lever: service
          pace: gradual
          swings: same
          why: Each climb between honings is as high as before, while the leftovers change from one to the next.
        - text: a change of tool angle alters the force that a sharp edge needs
          lever: baseline
          pace: sudden
          swings: same
          why: That force is part of every reading at once, and does not touch the climbs.
        - text: a change of amplifier alters the gain of the force sensor
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: filter-pressure
    split: train
    setting: the pressure drop across a water filter that is backwashed on a schedule
    unit: kPa
    freq: h
    mechanism: wear
    params: {wear: 0.55}
    period: [6, 24]
    level: 46
    decimals: 1
    noise: 0.85
    input: {name: the flow through the filter, lever: load, change: 1.3}
    notices: {up: a period of peak production, down: a period of reduced flow, stop: a plant shutdown}
    causes:
      - title: Silt after storm
        text: a storm muddies the intake, and the water slowly clears
        mark: spike
        lever: wear
        change: 3.5
        why: The filter clogs fastest at first.
      - title: Second filter added
        text: a second filter is opened alongside to share the flow
        mark: fall
        lever: load
        change: 0.76
        why: Less water is forced through this one from then on.
      - title: Media cementing
        text: scale that no backwash removes begins to build up in the sand
        mark: climb
        lever: baseline
        change: 2.5
        why: Even a freshly washed filter resists more and more.
      - title: Half production
        text: the plant runs at reduced output until an order comes in
        mark: dip
        lever: load
        change: 0.74
        why: Less water passes through in the meantime.
    lookalikes:
      law: >-
        The drop is that of the pipework, plus an amount that grows as silt collects. Every 4 hours, a backwash
        removes about half of the silt.
      only: up
      period: 4
      params: {wear: 1.6, feedback: 0, residue: 0.5}
      noise: 0.15
      causes:
        - text: the amount of silt in the incoming water changes
          lever: wear
          pace: gradual
          swings: scaled
          why: Each climb between backwashes then has another height, and the leftovers take several to follow.
        - text: the backwash pump is set to a different pressure
          lever: service
          pace: gradual
          swings: same
          why: Each climb between backwashes is as high as before, while the leftovers change from one to the next.
        - text: a valve in the pipework is moved to another position
          lever: baseline
          pace: sudden
          swings: same
          why: The pipework's drop is part of every reading at once, and does not touch the climbs.
        - text: the pressure gauge is set to the wrong scale factor
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: pump-vibration
    split: train
    setting: the vibration of a slurry pump that is serviced on a schedule
    unit: mm/s
    freq: D
    max_length: 512
    mechanism: wear
    params: {feedback: 1.6, wear: 0.3, residue: 0.05}
    period: [5, 20]
    level: 4.2
    decimals: 2
    noise: 1.1
    input: {name: the pump speed, lever: load, change: 1.33}
    notices: {up: a high-output campaign, down: a period at low speed, stop: a plant shutdown}
    causes:
      - title: Shaft bent
        text: a knock bends the shaft slightly, which no routine service corrects
        mark: rise
        lever: baseline
        change: 1.6
        why: The pump shakes more even when freshly serviced.
      - title: Gritty ore
        text: a seam of very abrasive ore is processed until it is worked out
        mark: hump
        lever: wear
        change: 2.8
        why: Parts wear faster between services in the meantime.
      - title: Speed reduced
        text: a drive that runs the pump more slowly is fitted for good
        mark: fall
        lever: load
        change: 0.74
        why: A slower pump shakes and wears less.
      - title: Wrong sensor fitted
        text: the sensor is swapped for one with too small a range
        mark: clipped
        why: It cannot report anything above its range.

  - name: crane-hook-load
    split: test
    setting: the load on a crane's hook as its bucket bounces on the rope
    unit: kN
    freq: s
    max_length: 256
    mechanism: oscillator
    period: [4, 10]
    level: 64
    decimals: 1
    noise: 1.4
    input: {name: the weight in the bucket, lever: load, change: 1.33}
    notices: {up: a test with added weights, down: a spell with the bucket partly supported}
    causes:
      - title: Bucket leaking
        text: sand begins to trickle out through the bucket's gate
        mark: slide
        lever: load
        change: 0.6
        why: The bucket gets lighter and lighter.
      - title: More material added
        text: a chute drops more gravel into the hanging bucket
        mark: rise
        lever: load
        change: 1.33
        why: The bucket is heavier from then on.
      - title: Dipped in water
        text: the bucket is lowered into the dock for a while, then lifted out
        mark: dip
        lever: load
        change: 0.73
        why: Water buoys it up while it is submerged.
      - title: Winch judders
        text: the winch judders in time with the bounce for a while
        mark: swing
        lever: forcing
        change: 2.8
        why: Pushes in time with the bounce build it up.

  - name: bearing-temperature
    split: train
    setting: the temperature of a conveyor's drive bearing
    unit: °C
    freq: 10min
    mechanism: heating
    level: 56
    spread: 6
    decimals: 1
    noise: 0.85
    input: {name: the load on the belt, lever: load, change: 1.17}
    notices: {up: a high-tonnage run, down: a run with the belt empty}
    influences:
      site: on the belt conveyor
      elsewhere: [on the rock crusher, on the bucket dredger]
      aside: the budget for floor paint
      effort: {event: a high-tonnage run, sources: loaders, each: 40, unit: tonnes an hour, lever: load, change: 1.25}
      rule: {event: a water spray on the drive, gauge: the dust level, limit: 80, unit: mg/m³, lever: cooling, change: 1.35}
    causes:
      - title: Grease drying out
        text: the grease begins to dry out
        mark: climb
        lever: load
        change: 1.26
        why: Friction makes more and more heat.
      - title: Portable fan
        text: a portable fan is aimed at the bearing for a while, then taken away
        mark: dip
        lever: cooling
        change: 1.6
        why: Moving air carries off heat while it is there.
      - title: Guard fitted
        text: a closed safety guard is fitted round the housing
        mark: rise
        lever: cooling
        change: 0.75
        why: Less air reaches the bearing from then on.
      - title: Transmitter hangs
        text: the transmitter holds its last value until it is power-cycled
        mark: stuck
        why: The same number is sent again and again.
    lookalikes:
      law: >-
        The conveyor carries one load of ore every 30 minutes, and friction heats the bearing. Its heavy housing takes
        an hour or two to settle after any change.
      only: up
      period: 3
      params: {cycle: 2.4, peak: 0.5, width: 0.25, rate: 0.29, ambient: 0.6}
      level: 44
      noise: 0.5
      causes:
        - text: the weight of ore in each load is changed
          lever: load
          pace: gradual
          swings: scaled
          why: Each burst then adds another amount of heat, and the metal takes time to follow.
        - text: the draught of air over the housing is changed
          lever: cooling
          pace: gradual
          swings: same
          why: Each burst still adds as much heat, while the heat left over from earlier ones builds up.
        - text: the transmitter's zero is knocked out of adjustment
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the transmitter's span is knocked out of adjustment
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: kiln-temperature
    split: train
    setting: the temperature in a continuous pottery kiln
    unit: °C
    freq: 5min
    max_length: 2048
    mechanism: thermostat
    level: 1140
    spread: 32
    decimals: 0
    noise: 1.4
    input: {name: the temperature setting, lever: setting, change: 1.27}
    notices: {up: a firing of porcelain, down: a burner inspection}
    causes:
      - title: Wet ware loaded
        text: a car of damp ware enters the kiln, and slowly dries out
        mark: plunge
        lever: loss
        change: 1.9
        why: It soaks up most heat at first.
      - title: Burner goes out
        text: one burner goes out and is not relit
        mark: fall
        lever: power
        change: 0.73
        why: The others cannot quite make up for it.
      - title: Porcelain run
        text: the kiln is set for a run of porcelain, then set back for stoneware
        mark: hump
        lever: setting
        change: 1.27
        why: Porcelain needs a hotter firing, for that run only.
      - title: Door seal replaced
        text: a leaking door seal is packed with new fibre
        mark: rise
        lever: loss
        change: 0.72
        why: Less heat escapes from then on.
      - title: Recorder hangs
        text: the temperature recorder hangs until it is restarted
        mark: stuck
        why: It logs the same number again and again.

  - name: reactor-impurity
    split: validation
    setting: the unreacted feed left in the outflow of a stirred chemical reactor
    unit: g/l
    freq: 5min
    mechanism: tank
    params: {flush: 0.2, removal: 0.6}
    level: 12
    decimals: 2
    noise: 0.5
    input: {name: the strength of the feed, lever: source, change: 1.6}
    notices: {up: a high-throughput trial, down: a run on diluted feed}
    influences:
      site: in the stirred reactor
      elsewhere: [in the packed column, in the pilot fermenter]
      aside: the order for safety gloves
      effort: {event: a dosing of extra catalyst, sources: dosing pumps, each: 20, unit: grams a minute, lever: removal, change: 3.0}
      rule: {event: a spell of extra feed, gauge: the level in the feed tank, limit: 70, unit: "%", lever: source, change: 1.6}
    causes:
      - title: Catalyst poisoned
        text: a trace of sulphur begins to poison the catalyst
        mark: climb
        lever: removal
        change: 0.23
        why: Less and less of the feed reacts.
      - title: Reactor run hotter
        text: the operators move to a hotter recipe for good
        mark: fall
        lever: removal
        change: 1.8
        why: The reaction is faster, so less feed is left.
      - title: Steam supply lost
        text: the heating jacket loses steam until a valve is repaired
        mark: hump
        lever: removal
        change: 0.45
        why: A cold reactor converts less in the meantime.
      - title: Feed diluted
        text: rinse water leaks into the feed until a valve is closed
        mark: dip
        lever: source
        change: 0.58
        why: Less feed enters in the meantime.
      - title: Stirrer slipping
        text: the stirrer's belt slips until it is tightened, so the feed is mixed in patches
        mark: rough
        lever: noise
        change: 4.5
        why: Rich and lean pockets reach the outlet by turns.
    lookalikes:
      law: >-
        Feed enters the reactor in one surge every 15 minutes. In that time, the catalyst converts about half of the
        feed present.
      period: 3
      params: {cycle: 3, peak: 0.33, width: 0.25, flush: 0.01, removal: 0.26}
      noise: 0.18
      causes:
        - text: the feed is drawn from a tank of another concentration
          lever: source
          pace: gradual
          swings: scaled
          why: Each surge then differs in size, and the store takes time to follow.
        - text: a change of temperature alters the catalyst's activity
          lever: removal
          pace: gradual
          swings: same
          why: Each surge still adds as much, while the amount carried over changes bit by bit.
        - text: the spectrometer is given a wrong baseline to subtract
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the spectrometer is given a wrong path length to divide by
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: cooling-tower-biocide
    split: train
    setting: the biocide in a cooling tower that is dosed on a timer
    unit: ppm
    freq: 2h
    mechanism: dosing
    params: {absorption: 2.0}
    period: [4, 12]
    level: 7.5
    decimals: 1
    noise: 0.8
    input: {name: the size of each dose, lever: dose, change: 1.6}
    notices: {up: a shock treatment, down: a shortage of biocide}
    causes:
      - title: Bleed valve open
        text: the bleed valve sticks open until it is freed
        mark: dip
        lever: clearance
        change: 1.8
        why: Treated water is lost faster in the meantime.
      - title: Stronger product
        text: the site changes for good to a more concentrated product, at the same volume
        mark: rise
        lever: dose
        change: 1.6
        why: Each dose holds more biocide.
      - title: Slime growing
        text: slime begins to spread through the pipework
        mark: slide
        lever: clearance
        change: 2.6
        why: It uses up the biocide faster and faster.
      - title: Sample line blocked
        text: the analyser's sample line is blocked until it is cleared
        mark: stuck
        why: It measures the same trapped water again and again.
    lookalikes:
      law: >-
        A pump adds an equal shot of biocide every 12 hours, and a bleed valve drains about half of it between shots.
      period: 6
      params: {half_life: 6, absorption: 5}
      decimals: 2
      noise: 0.3
      causes:
        - text: the pump is fed from a drum of a different strength
          lever: dose
          pace: gradual
          swings: scaled
          why: Each dose then makes a jump of another size, and the level takes several doses to follow.
        - text: the opening of the bleed valve is adjusted
          lever: clearance
          pace: gradual
          swings: same
          why: Each dose still makes the same jump, while the amount carried over changes dose by dose.
        - text: the zero of the biocide analyser slips
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the span of the biocide analyser slips
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: robot-battery
    split: test
    setting: the charge in a warehouse robot's battery, which is topped up on a schedule
    unit: '%'
    freq: 15min
    min_length: 128
    mechanism: battery
    period: [4, 10]
    level: 61
    spread: 11
    decimals: 1
    bounds: [0, 100]
    noise: 0.85
    input: {name: the weight that it carries, lever: load, change: 1.7}
    notices: {up: a spell of light duties, down: a rush of heavy orders}
    causes:
      - title: Light duties
        text: the robot carries only empty crates for a while
        mark: hump
        lever: load
        change: 0.38
        why: It uses less charge between top-ups in the meantime.
      - title: Heavy orders
        text: the robot is put on heavy pallets for a while
        mark: dip
        lever: load
        change: 1.6
        why: It uses more charge between top-ups in the meantime.
      - title: Charge cap lifted
        text: a software update lifts the cap on how full the battery may get
        mark: rise
        lever: limit
        change: 1.2
        why: Each top-up goes further from then on.
      - title: Brake dragging
        text: a brake starts to drag, and nobody notices
        mark: fall
        lever: load
        change: 1.6
        why: The motors work harder from then on.

  - name: paint-booth-queue
    split: train
    setting: the mean number of parts waiting at a factory's paint booth
    unit: parts
    freq: h
    mechanism: queue
    params: {wait: 0, utilisation: 0.75}
    level: 26
    decimals: 1
    noise: 1.1
    input: {name: the rate of the assembly line, lever: arrivals, change: 1.17}
    notices: {up: a rush order, down: a slowdown of the line, stop: a stocktaking shutdown}
    influences:
      site: at the factory's paint booth
      elsewhere: [at the pottery's glazing line, at the joinery's varnish shop]
      aside: the price of overalls
      effort: {event: a rush order, sources: extra presses, each: 4, unit: parts an hour, lever: arrivals, change: 1.25}
      rule: {event: a spell of fast drying, gauge: the temperature of the drying air, limit: 35, unit: °C, lever: service, change: 1.25}
    causes:
      - title: Faster paint
        text: the booth changes for good to a quick-drying paint
        mark: fall
        lever: service
        change: 1.22
        why: Each part is done sooner.
      - title: Trainee painter
        text: a trainee runs the booth until the regular painter is back
        mark: hump
        lever: service
        change: 0.84
        why: Each part takes longer in the meantime.
      - title: Parts shortage
        text: the line upstream is slowed by a parts shortage, until a delivery comes
        mark: dip
        lever: arrivals
        change: 0.81
        why: Fewer parts reach the booth in the meantime.
      - title: Second coat
        text: a new specification calls for an extra touch-up on every part
        mark: rise
        lever: service
        change: 0.85
        why: Each part takes longer from then on.
