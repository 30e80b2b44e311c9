domain: transport
scenarios:
  - name: motorway-speed
    split: test
    setting: the mean speed of traffic on an urban motorway
    unit: km/h
    freq: 2h
    mechanism: traffic
    params: {cycle: 0.75, peak: 0.34, second: 1.1, second_peak: 0.72, width: 0.1, demand: 0.6}
    period: 12
    level: 82
    decimals: 1
    noise: 1.1
    input: {name: the volume of traffic, lever: demand, change: 1.39}
    notices: {up: a school holiday, down: a lane closure, stop: a full closure}
    causes:
      - title: Roadworks
        text: a lane is coned off until resurfacing is finished
        mark: dip
        lever: lanes
        change: 0.76
        why: The same traffic squeezes into less road in the meantime.
      - title: Speed limit raised
        text: an old, strict speed limit is lifted for good
        mark: rise
        lever: limit
        change: 1.21
        why: Drivers go faster whenever the road allows.
      - title: Relief road shut
        text: a parallel road is closed to cars for good
        mark: fall
        lever: demand
        change: 1.3
        why: Its traffic crowds the motorway from then on.
      - title: Detector cut
        text: the detector's cable is cut, and later repaired
        mark: gap
        why: No speeds are recorded in between.

  - name: tunnel-speed
    split: test
    setting: the mean speed of traffic in a road tunnel
    unit: km/h
    freq: min
    hours: [9, 10, 11, 13]
    max_length: 256
    mechanism: traffic
    params: {demand: 0.8}
    level: 54
    decimals: 1
    noise: 0.8
    input: {name: the volume of traffic, lever: demand, change: 1.12}
    notices: {up: a period of metered entry, down: a convoy of wide loads, stop: a fire drill}
    influences:
      site: in the road tunnel
      elsewhere: [in the ferry terminal, in the freight yard]
      aside: the price of a season ticket for the staff car park
      effort: {event: a convoy of lorries, sources: depots, each: 4, unit: lorries a minute, lever: demand, change: 1.25}
      rule: {event: a lowering of the speed limit, gauge: the carbon monoxide level, limit: 50, unit: ppm, lever: limit, change: 0.78}
    causes:
      - title: Stadium empties
        text: a stadium empties all at once, and the crowd of cars thins out
        mark: plunge
        lever: demand
        change: 1.12
        why: The road is fullest at first and then clears.
      - title: Entry metered
        text: police hold back traffic at a slip road for a while
        mark: hump
        lever: demand
        change: 0.45
        why: Fewer cars share the tunnel in the meantime.
      - title: Contraflow lane opened
        text: an extra lane is opened for the rest of the day
        mark: rise
        lever: lanes
        change: 1.7
        why: The same traffic has more room.
      - title: Signs lowered
        text: the overhead signs are set to a lower limit for the rest of the day
        mark: fall
        lever: limit
        change: 0.89
        why: Drivers obey the lower limit from then on.

  - name: city-bus-speed
    split: train
    setting: the mean speed of buses along a high street
    unit: km/h
    freq: D
    min_length: 96
    max_length: 512
    mechanism: traffic
    params: {cycle: -0.6, peak: 0.8, width: 0.12, demand: 0.78}
    period: 7
    level: 16
    decimals: 1
    noise: 0.65
    input: {name: the volume of traffic, lever: demand, change: 1.12}
    notices: {up: a car-free trial, down: a gas main replacement, stop: a street festival}
    causes:
      - title: Congestion charge
        text: a permanent congestion charge comes into force
        mark: rise
        lever: demand
        change: 0.76
        why: Fewer cars get in the buses' way.
      - title: Bridge shut
        text: a nearby bridge is shut for repairs, and its traffic is sent this way
        mark: dip
        lever: demand
        change: 1.11
        why: The street is more crowded until it reopens.
      - title: Fuel shortage
        text: a fuel shortage keeps many cars at home until supplies resume
        mark: hump
        lever: demand
        change: 0.71
        why: The street is emptier in the meantime.
      - title: Pavements widened
        text: a traffic lane is given over to wider pavements
        mark: fall
        lever: lanes
        change: 0.91
        why: The same traffic has less road from then on.

  - name: airport-security-wait
    split: train
    setting: the wait at an airport's security check
    unit: minutes
    freq: 5min
    hours: [5, 6]
    max_length: 192
    mechanism: queue
    level: 12
    decimals: 1
    noise: 1.4
    input: {name: the number of passengers arriving, lever: arrivals, change: 1.27}
    notices: {up: a wave of charter flights, down: a period with extra lanes open}
    causes:
      - title: Relief staff
        text: relief staff open two more lanes for a while, then go back to the gates
        mark: dip
        lever: service
        change: 1.25
        why: More lanes handle the same crowd in the meantime.
      - title: Delayed trains arrive
        text: several delayed trains arrive together, and their passengers trickle through
        mark: spike
        lever: arrivals
        change: 1.36
        why: The crowd is largest at first and then thins.
      - title: Extra lanes opened
        text: extra lanes are opened for the rest of the day
        mark: fall
        lever: service
        change: 1.22
        why: Passengers are screened faster from then on.
      - title: Threat level raised
        text: an order to search more bags by hand takes effect until further notice
        mark: rise
        lever: service
        change: 0.85
        why: Each passenger takes longer from then on.

  - name: shopping-car-park
    split: train
    setting: the number of cars in a shopping centre's car park
    unit: cars
    freq: 2h
    min_length: 48
    max_length: 1024
    mechanism: occupancy
    params: {cycle: 2.3, peak: 0.55, width: 0.15, stay: 1.5, count: 380}
    period: 12
    level: 380
    decimals: 0
    noise: 1.4
    input: {name: the number of drivers arriving, lever: arrivals, change: 1.42}
    notices: {up: a clearance sale, down: a closure of the access road, stop: a resurfacing of the whole site}
    causes:
      - title: Tram stop opens
        text: a tram stop opens at the door
        mark: fall
        lever: arrivals
        change: 0.7
        why: Many shoppers leave the car at home from then on.
      - title: Free parking offer
        text: the time limit on parking is waived for a promotion
        mark: hump
        lever: stay
        change: 1.48
        why: Each car stays longer until the offer ends.
      - title: Anchor store refitted
        text: the largest store shuts for a refit, then reopens
        mark: dip
        lever: arrivals
        change: 0.68
        why: Fewer shoppers come in the meantime.
      - title: Top deck condemned
        text: the top deck is condemned, leaving too few spaces for busy times
        mark: clipped
        why: The count cannot pass the spaces that remain.

  - name: rail-roughness
    split: train
    setting: the roughness of a railway track that is ground smooth on a schedule
    unit: µm
    freq: W
    max_length: 384
    mechanism: wear
    params: {wear: 0.8}
    period: [5, 20]
    level: 24
    decimals: 1
    noise: 0.8
    input: {name: the tonnage carried, lever: load, change: 1.33}
    notices: {up: a diversion of freight trains, down: a reduced timetable}
    causes:
      - title: Quarry trains start
        text: heavy stone trains start to use the line for good
        mark: rise
        lever: load
        change: 1.33
        why: Heavier traffic marks the rails more between grindings.
      - title: Rail lubricators fitted
        text: lubricators are fitted along the track
        mark: fall
        lever: wear
        change: 0.25
        why: The rails wear more slowly from then on.
      - title: Freight diverted
        text: freight is diverted this way until another line reopens
        mark: hump
        lever: load
        change: 1.36
        why: The track carries more in the meantime.
      - title: Survey train withdrawn
        text: the measuring train is withdrawn for an overhaul
        mark: gap
        why: Nothing is measured until it returns.
    lookalikes:
      law: >-
        Trains roughen the rails at a steady rate. Every three weeks, grinding takes away about half of the roughness.
      period: 3
      params: {wear: 30, feedback: 0, residue: 0.5}
      decimals: 2
      noise: 0.15
      causes:
        - text: the tonnage that runs over the line each week changes
          lever: wear
          pace: gradual
          swings: scaled
          why: Each climb between grindings then has another height, and the leftovers take several to follow.
        - text: the grinder removes a different share on each visit
          lever: service
          pace: gradual
          swings: same
          why: Each climb between grindings is as high as before, while the leftovers change from one to the next.
        - text: the measuring trolley is zeroed on the wrong reference
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the measuring trolley's amplifier has the wrong gain
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: footbridge-deflection
    split: train
    setting: the sag at the middle of a footbridge
    unit: mm
    freq: s
    max_length: 512
    mechanism: oscillator
    params: {forcing: 0.08}
    period: [4, 10]
    level: 42
    decimals: 1
    noise: 1.4
    input: {name: the weight on the deck, lever: load, change: 1.33}
    notices: {up: a parade, down: a pause in admissions}
    causes:
      - title: Van crosses
        text: a maintenance van stops on the bridge for a while, then drives off
        mark: hump
        lever: load
        change: 1.37
        why: Its weight bends the deck while it is there.
      - title: Stay cable snaps
        text: one of the stay cables snaps
        mark: rise
        lever: stiffness
        change: 0.75
        why: The weaker bridge sags further from then on.
      - title: Marching in step
        text: the people on the bridge fall into step for a while
        mark: swing
        lever: forcing
        change: 2.8
        why: Steps in time with the bridge build up its bounce.
      - title: Crowd dispersing
        text: the crowd standing on the bridge begins to wander off
        mark: slide
        lever: load
        change: 0.6
        why: The deck carries less and less weight.

  - name: electric-bus-charge
    split: validation
    setting: the charge in the battery of an electric bus that tops up at the end of each trip
    unit: '%'
    freq: 10min
    hours: [4, 5]
    min_length: 96
    max_length: 128
    mechanism: battery
    period: [4, 8]
    level: 60
    spread: 11
    decimals: 1
    bounds: [0, 100]
    noise: 0.8
    input: {name: the power drawn on the road, lever: load, change: 1.8}
    notices: {up: 'a spell on a flat, quiet route', down: a hilly diversion}
    causes:
      - title: Hilly diversion
        text: the bus follows a hilly diversion until a road reopens
        mark: dip
        lever: load
        change: 1.7
        why: Climbing uses more charge in the meantime.
      - title: Charger module fails
        text: one of the charger's power modules burns out
        mark: fall
        lever: charging
        change: 0.53
        why: Each top-up adds less from then on.
      - title: Charge cap lifted
        text: the depot lifts the software cap on charging for the rest of the day
        mark: rise
        lever: limit
        change: 1.22
        why: Each top-up goes further.
      - title: Heating switched off
        text: the driver runs without cabin heating for a while
        mark: hump
        lever: load
        change: 0.28
        why: Less power is drawn until it is back on.

  - name: bike-hires
    split: test
    setting: the number of bicycles hired from a city's scheme
    unit: hires
    freq: D
    max_length: 512
    mechanism: demand
    params: {cycle: -0.5, peak: 0.8, width: 0.12, count: 850}
    period: 7
    level: 850
    decimals: 0
    noise: 0.85
    input: {name: the hire charge, lever: price, change: 1.44}
    notices: {up: a metro strike, down: a recall of part of the fleet, stop: a suspension of the scheme}
    influences:
      site: in the city
      elsewhere: [in the village, in the holiday park]
      aside: the fee for a library card
      effort: {event: a voucher campaign, sources: street teams, each: 100, unit: vouchers a day, lever: customers, change: 1.7}
      rule: {event: a closure of the seafront cycle path, gauge: the wind speed, limit: 45, unit: km/h, lever: customers, change: 0.65}
    causes:
      - title: Metro strike
        text: metro drivers go on strike until a deal is reached
        mark: hump
        lever: customers
        change: 1.49
        why: Commuters turn to bicycles in the meantime.
      - title: Subsidy ends
        text: the subsidy ends, and the hire charge goes up for good
        mark: fall
        lever: price
        change: 1.45
        why: Fewer people ride at the higher price.
      - title: Network expanding
        text: new docking stations begin to open, a few each week
        mark: climb
        lever: customers
        change: 1.9
        why: Ever more people live near one.
      - title: Blizzard
        text: a blizzard buries the cycle lanes, and the snow slowly melts
        mark: plunge
        lever: customers
        change: 0.52
        why: Riding is hardest at first and gets easier with the thaw.

  - name: container-yard
    split: train
    setting: the number of containers waiting in a port's yard
    unit: containers
    freq: D
    min_length: 48
    max_length: 512
    mechanism: occupancy
    params: {stay: 3.0, count: 1800}
    level: 1800
    decimals: 0
    noise: 1.8
    input: {name: the number of containers landed, lever: arrivals, change: 1.42}
    notices: {up: a pre-holiday import rush, down: a run of cancelled sailings}
    influences:
      site: at the port's container yard
      elsewhere: [at the quarry's stone wharf, at the sawmill's timber wharf]
      aside: the fee for a visitor's pass
      effort: {event: a run of extra freight trains, sources: rail operators, each: 40, unit: wagonloads a day, lever: stay, change: 0.6}
      rule: {event: a diversion of ships from the outer berths, gauge: the wave height, limit: 3.0, unit: m, lever: arrivals, change: 1.5}
    causes:
      - title: Hauliers' strike
        text: lorry drivers strike until they win a pay deal
        mark: hump
        lever: stay
        change: 1.48
        why: Containers are collected late in the meantime.
      - title: Rail link opens
        text: a rail link to the yard opens
        mark: fall
        lever: stay
        change: 0.7
        why: Containers leave sooner from then on.
      - title: Canal blocked
        text: a canal on the main shipping route is blocked, then cleared
        mark: dip
        lever: arrivals
        change: 0.68
        why: Fewer ships arrive in the meantime.
      - title: Yard system hacked
        text: the yard's computer shows its last count until it is restored after an attack
        mark: stuck
        why: The same figure is reported every day.
    lookalikes:
      law: >-
        Containers come in mostly with one ship a day, and wait for about a day and a half on average.
      only: up
      freq: 12h
      period: 2
      params: {cycle: 3, peak: 0.5, width: 0.25, stay: 3.2, count: 1800}
      noise: 0.45
      max_length: 1024
      causes:
        - text: the daily ship is replaced by one of another size
          lever: arrivals
          pace: gradual
          swings: scaled
          why: Each day's intake then has another size, and the total takes time to follow.
        - text: the time that customs takes to clear a container changes
          lever: stay
          pace: gradual
          swings: same
          why: Each day's intake is as large as before, while the number who remain changes bit by bit.
        - text: a fixed stack of empty containers is reclassified in the count
          lever: offset
          pace: sudden
          swings: same
          why: A fixed stack changes the total at once, and has no cycle.
        - text: the count of stacks is multiplied by a wrong stack height
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.
