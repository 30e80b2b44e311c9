domain: nature
scenarios:
  - name: hare-density
    split: test
    setting: the density of hares in a northern forest where lynx hunt them
    unit: hares per km²
    freq: YS
    min_length: 48
    max_length: 96
    mechanism: predation
    level: 85
    decimals: 1
    noise: 0.85
    input: {name: the amount of young growth to feed on, lever: habitat, change: 2.1}
    notices: {up: a lynx cull, down: a release of captive lynx}
    causes:
      - title: Lynx trapped
        text: a fashion for lynx fur brings heavy trapping, until it passes
        mark: hump
        lever: predators
        change: 0.31
        why: Fewer hares are eaten in the meantime.
      - title: Coyotes arrive
        text: coyotes colonise the forest and stay
        mark: fall
        lever: predators
        change: 1.9
        why: More predators hunt the hares from then on.
      - title: Forest being cleared
        text: farms begin to eat into the forest, a little more each year
        mark: slide
        lever: habitat
        change: 0.34
        why: There is less and less to feed on.
      - title: Forest fire
        text: a great fire burns off the undergrowth, which slowly grows back
        mark: plunge
        lever: habitat
        change: 0.34
        why: Food is scarcest at first.

  - name: lake-algae
    split: train
    setting: the algae in a lake where water fleas graze them
    unit: µg of chlorophyll per litre
    freq: W
    min_length: 48
    max_length: 256
    mechanism: predation
    params: {attack: 0.9}
    level: 22
    decimals: 1
    noise: 1.4
    input: {name: the supply of nutrients, lever: habitat, change: 2.4}
    notices: {up: a sewage works overhaul, down: a release of water fleas}
    causes:
      - title: Perch introduced
        text: small fish that eat water fleas are introduced, and thrive
        mark: rise
        lever: predators
        change: 0.43
        why: Fewer grazers are left to eat the algae.
      - title: Phosphate stripping
        text: the sewage works upstream starts to strip out phosphate for good
        mark: fall
        lever: habitat
        change: 0.49
        why: The lake can feed fewer algae.
      - title: Insecticide spill
        text: an insecticide spill kills most water fleas, and slowly breaks down
        mark: spike
        lever: predators
        change: 0.14
        why: Grazing is weakest at first and then recovers.
      - title: Muddy inflow
        text: dredging upstream clouds the water until the work is done
        mark: dip
        lever: habitat
        change: 0.46
        why: Algae get less light in the meantime.

  - name: vole-index
    split: train
    setting: the number of voles caught in a survey of meadows where owls hunt
    unit: voles
    freq: QS
    min_length: 48
    max_length: 160
    mechanism: predation
    params: {cycle: 0.55, peak: 0.5, width: 0.2}
    period: 4
    level: 140
    decimals: 0
    noise: 1.8
    input: {name: the amount of long grass, lever: habitat, change: 2.1}
    notices: {up: a pause in mowing, down: a period of heavy grazing}
    causes:
      - title: Nest boxes
        text: nest boxes are put up, and more owls settle for good
        mark: fall
        lever: predators
        change: 1.9
        why: More voles are eaten from then on.
      - title: Fields set aside
        text: the meadows are left unmown until a subsidy ends
        mark: hump
        lever: habitat
        change: 3.1
        why: Long grass feeds more voles in the meantime.
      - title: Sheep brought in
        text: sheep graze the meadows hard until their lease ends
        mark: dip
        lever: habitat
        change: 0.49
        why: There is little food or cover in the meantime.
      - title: Survey suspended
        text: the survey is suspended for lack of funds, then resumed
        mark: gap
        why: No counts are made in between.

  - name: cod-stock
    split: test
    setting: the weight of cod in a fishing ground
    unit: thousand tonnes
    freq: YS
    min_length: 48
    max_length: 96
    mechanism: harvest
    level: 260
    decimals: 0
    noise: 0.85
    input: {name: the fishing effort, lever: effort, change: 1.6}
    notices: {up: a fishing moratorium, down: a visit by a foreign fleet}
    causes:
      - title: Wartime pause
        text: a war keeps the fleet in port until peace returns
        mark: hump
        lever: effort
        change: 0.37
        why: Few fish are caught in the meantime.
      - title: Factory trawlers
        text: factory trawlers join the fishery for good
        mark: fall
        lever: effort
        change: 1.48
        why: A larger share is caught every year.
      - title: Sea warming
        text: the sea begins to warm beyond what cod like, a little more each year
        mark: slide
        lever: capacity
        change: 0.5
        why: The ground supports fewer and fewer of them.
      - title: Oil spill
        text: an oil spill smothers the feeding grounds, which slowly recover
        mark: plunge
        lever: capacity
        change: 0.5
        why: The damage is worst at first.

  - name: deer-herd
    split: train
    setting: the number of deer on a hunting estate
    unit: deer
    freq: YS
    min_length: 48
    max_length: 96
    mechanism: harvest
    params: {growth: 0.8, effort: 0.3}
    level: 720
    decimals: 0
    noise: 0.8
    input: {name: the amount of grazing, lever: capacity, change: 1.6}
    notices: {up: a hunting ban, down: a special cull}
    causes:
      - title: Estate enlarged
        text: the fence is moved to take in a neighbouring valley
        mark: rise
        lever: capacity
        change: 1.6
        why: The land can feed more deer from then on.
      - title: Cull for saplings
        text: extra deer are shot each year until a young plantation is safe
        mark: dip
        lever: effort
        change: 1.5
        why: More are taken in the meantime.
      - title: Winter feeding
        text: one owner puts out hay every winter, and the next stops
        mark: hump
        lever: capacity
        change: 1.6
        why: More deer survive while they are fed.
      - title: Poaching spreading
        text: poaching takes hold, and gets worse every year
        mark: slide
        lever: effort
        change: 1.8
        why: A growing share of the herd is taken.

  - name: lobster-survey
    split: validation
    setting: the lobsters found in a monthly survey of a bay
    unit: kg per 100 pots
    freq: MS
    min_length: 48
    max_length: 384
    mechanism: harvest
    params: {cycle: 1.6, peak: 0.55, growth: 0.8, effort: 0.3}
    period: 12
    level: 64
    decimals: 1
    noise: 1.1
    input: {name: the number of pots set, lever: effort, change: 1.6}
    notices: {up: a closure of the fishery, down: an open-access trial}
    causes:
      - title: Marine reserve
        text: most of the bay is made a permanent reserve
        mark: rise
        lever: effort
        change: 0.43
        why: Fewer lobsters are caught from then on.
      - title: Visiting boats
        text: boats from a closed fishery work the bay until their own reopens
        mark: dip
        lever: effort
        change: 1.5
        why: More lobsters are taken in the meantime.
      - title: Reef being built
        text: an artificial reef begins to be laid, a section at a time
        mark: climb
        lever: capacity
        change: 2.0
        why: There is shelter for ever more lobsters.
      - title: Figure carried forward
        text: the last result is carried forward while the survey boat is laid up
        mark: stuck
        why: The same number is entered every month.

  - name: volcano-quakes
    split: test
    setting: the number of small earthquakes recorded under a volcano
    unit: earthquakes
    freq: 6h
    min_length: 64
    mechanism: cascade
    params: {count: 90}
    level: 90
    decimals: 0
    noise: 0.8
    input: {name: the stress on the rock, lever: background, change: 1.9}
    notices: {up: a geothermal injection test, down: a shutdown of the geothermal wells}
    causes:
      - title: Large earthquake
        text: a large earthquake strikes the volcano's flank
        mark: spike
        lever: background
        change: 3.1
        why: Aftershocks are most frequent at first and die away.
      - title: More seismometers
        text: more sensitive seismometers are added to the network
        mark: rise
        lever: sensor
        change: 1.9
        why: More of the same earthquakes are detected from then on.
      - title: Magma draining
        text: the magma under the volcano begins to drain away, little by little
        mark: slide
        lever: background
        change: 0.32
        why: The rock is under less and less stress.
      - title: Storm noise
        text: a long storm shakes the instruments and masks the weakest tremors
        mark: dip
        lever: sensor
        change: 0.5
        why: Fewer are detected until it passes.
    lookalikes:
      law: >-
        Magma sets off earthquakes, mostly at one stage of the 12-hour tide. The other three quarters of all
        earthquakes are aftershocks, which come some hours after the shock or aftershock that triggers them.
      only: down
      freq: 3h
      period: 4
      params: {cycle: 2.4, peak: 0.5, width: 0.25, branching: 0.75, memory: 0.4, count: 4000}
      level: 400
      noise: 0.07
      causes:
        - text: the number of earthquakes that the magma sets off changes
          lever: background
          pace: gradual
          swings: scaled
          why: The cycle comes from the magma's earthquakes, so it changes with them, and the chains that follow take time to catch up.
        - text: the chance that an earthquake triggers an aftershock changes
          lever: branching
          pace: gradual
          swings: same
          why: The cycle comes from the magma's earthquakes, which are as before, while the chains that follow change link by link.
        - text: the fixed allowance for false detections is entered wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong fixed correction shifts every count by the same amount at once.
        - text: the share of the earthquakes that the network detects changes
          lever: sensor
          pace: sudden
          swings: scaled
          why: Another share of every count is recorded at once, swings included.

  - name: fox-rabies
    split: train
    setting: the number of rabid foxes found in a country
    unit: foxes
    freq: MS
    min_length: 64
    max_length: 384
    mechanism: epidemic
    params: {count: 130}
    level: 130
    decimals: 0
    noise: 0.85
    input: {name: the density of foxes, lever: contact, change: 1.8}
    notices: {up: a survey with a bounty, down: a vaccine baiting campaign}
    causes:
      - title: Vaccine baits
        text: vaccine baits are dropped from the air until the money runs out
        mark: dip
        lever: contact
        change: 0.43
        why: Fewer bites pass the virus on in the meantime.
      - title: Foxes multiplying
        text: fox hunting ends, and the animals begin to multiply year by year
        mark: climb
        lever: contact
        change: 3.1
        why: They meet and bite each other ever more often.
      - title: Bounty offered
        text: a bounty is paid for carcasses for a while
        mark: hump
        lever: reporting
        change: 1.8
        why: More of the rabid foxes are found while it is paid.
      - title: Border cleared
        text: the neighbouring country wipes out the disease for good
        mark: fall
        lever: imports
        change: 0.36
        why: Infected foxes stop crossing the border.

  - name: street-nitrogen-dioxide
    split: train
    setting: the nitrogen dioxide in the air of a city street
    unit: µg/m³
    freq: h
    max_length: 2048
    mechanism: tank
    params:
      cycle: 0.9
      peak: 0.34
      second: 0.9
      second_peak: 0.73
      width: 0.09
      flush: 0.9
      background: 0.3
    period: 24
    level: 44
    decimals: 1
    noise: 1.4
    input: {name: the volume of traffic, lever: source, change: 1.7}
    notices: {up: a diversion of lorries, down: a car-free festival}
    causes:
      - title: Stagnant air
        text: a lid of still air sits over the city until a front arrives
        mark: hump
        lever: flush
        change: 0.42
        why: Exhaust is not blown away in the meantime.
      - title: Diesel ban
        text: old diesel vehicles are banned from the street
        mark: fall
        lever: source
        change: 0.58
        why: Less is emitted from then on.
      - title: Windy spell
        text: strong winds blow for a while, then drop
        mark: dip
        lever: flush
        change: 2.3
        why: They sweep the exhaust away while they last.
      - title: Sensor ageing
        text: the sensor's cell begins to lose its sensitivity
        mark: slide
        lever: sensor
        change: 0.47
        why: It reads further and further below the truth.

  - name: meadow-soil-moisture
    split: train
    setting: the moisture in the soil of a lowland wet meadow
    unit: '% by volume'
    freq: D
    months: [3, 4]
    min_length: 64
    max_length: 256
    mechanism: soil
    params: {rain: 0.07, watering: 0.09, uptake: 0.14, drainage: 0.5}
    level: 31
    decimals: 1
    bounds: [0, 70]
    noise: 0.85
    input: {name: the seepage from the river, lever: watering, change: 1.7}
    notices: {up: a controlled flooding, down: a lowering of the river}
    causes:
      - title: Ditches blocked
        text: the old drainage ditches are blocked to restore the wetland
        mark: rise
        lever: drainage
        change: 0.16
        why: Water leaves more slowly from then on.
      - title: Hot, dry wind
        text: a spell of hot, dry wind comes and goes
        mark: dip
        lever: uptake
        change: 2.1
        why: Plants and soil lose more water while it lasts.
      - title: River overflows
        text: the river spills over its bank, and slowly drops back
        mark: spike
        lever: watering
        change: 2.8
        why: Most water comes in at first.
      - title: Weir removed
        text: the weir that held the river up beside the meadow is removed
        mark: fall
        lever: watering
        change: 0.61
        why: Less water seeps in from then on.
