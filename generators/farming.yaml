domain: farming
scenarios:
  - name: vineyard-soil
    split: test
    setting: the moisture in the soil of a vineyard that is irrigated on a schedule
    unit: '% by volume'
    freq: 12h
    months: [4, 5]
    min_length: 64
    max_length: 320
    mechanism: soil
    params: {rain: 0.03}
    period: [4, 9]
    level: 22
    decimals: 1
    bounds: [0, 60]
    noise: 0.85
    input: {name: the amount of irrigation, lever: watering, change: 1.8}
    notices: {up: a flushing of salts from the soil, down: a water restriction}
    causes:
      - title: Mulch spread
        text: a thick, lasting mulch is spread under the vines
        mark: rise
        lever: uptake
        change: 0.13
        why: Less water evaporates from then on.
      - title: Water rationed
        text: the water authority rations irrigation until its reservoir recovers
        mark: dip
        lever: watering
        change: 0.57
        why: Each watering is smaller in the meantime.
      - title: Weeds taking over
        text: weeds begin to take over between the rows
        mark: slide
        lever: uptake
        change: 2.7
        why: Ever more roots draw on the same water.
      - title: Timer set wrongly
        text: the timer runs each watering for too long, until the mistake is noticed
        mark: hump
        lever: watering
        change: 1.8
        why: Too much water is given in the meantime.
    lookalikes:
      law: >-
        The vines get an equal watering every two days, and no rain falls. Between waterings, the soil loses about
        half of its water.
      period: 4
      params: {watering: 0.035, uptake: 0.16, rain: 0, drainage: 0}
      level: 17
      decimals: 2
      noise: 0.4
      causes:
        - text: the timer runs each watering for a different length of time
          lever: watering
          pace: gradual
          swings: scaled
          why: Each watering then makes a jump of another size, and the soil takes several to follow.
        - text: a change in the weather alters the rate at which the soil dries
          lever: uptake
          pace: gradual
          swings: same
          why: Each watering still makes the same jump, while the water carried over changes from one to the next.
        - text: the moisture probe's zero point is entered wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the moisture probe's calibration slope is entered wrongly
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: potato-field-soil
    split: train
    setting: the water in the root zone of an irrigated potato field
    unit: mm
    freq: 6h
    months: [5]
    min_length: 64
    max_length: 512
    mechanism: soil
    params: {rain: 0.025, uptake: 0.12, drainage: 0.12}
    period: [6, 24]
    level: 74
    decimals: 0
    noise: 1.4
    input: {name: the amount of irrigation, lever: watering, change: 1.7}
    notices: {up: a period of extra watering, down: a pump overhaul}
    causes:
      - title: Drains unblocked
        text: the field's blocked drains are cleared for good
        mark: fall
        lever: drainage
        change: 4.4
        why: Water runs out faster from then on.
      - title: Cool, dull spell
        text: a spell of cool, misty weather comes and goes
        mark: hump
        lever: uptake
        change: 0.51
        why: The crop draws less water while it lasts.
      - title: Blight spreading
        text: blight begins to kill the leaves, more each day
        mark: climb
        lever: uptake
        change: 0.18
        why: The dying crop takes up less and less water.
      - title: Probe cable chewed
        text: a rodent chews through the probe's cable, which is later spliced
        mark: gap
        why: Nothing is recorded in between.
    lookalikes:
      law: >-
        A rain gun gives the field an equal watering every three days, and no rain falls. Between waterings, the crop
        draws about half of the water in its root zone.
      freq: 12h
      period: 6
      params: {watering: 0.023, uptake: 0.11, rain: 0, drainage: 0}
      decimals: 1
      noise: 0.4
      max_length: 256
      causes:
        - text: the rain gun puts down a different depth on each pass
          lever: watering
          pace: gradual
          swings: scaled
          why: Each watering then makes a jump of another size, and the soil takes several to follow.
        - text: the weather changes the rate at which the crop draws water
          lever: uptake
          pace: gradual
          swings: same
          why: Each watering still makes the same jump, while the water carried over changes from one to the next.
        - text: the probe's reading for dry soil is stored wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the probe's readings are scaled to the wrong root depth
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: greenhouse-temperature
    split: train
    setting: the air temperature in a heated tomato greenhouse
    unit: °C
    freq: 2h
    months: [1, 2]
    max_length: 768
    mechanism: thermostat
    params: {cycle: 0.5, peak: 0.56}
    period: 12
    level: 21
    spread: 3
    decimals: 1
    noise: 1.4
    input: {name: the heating setting, lever: setting, change: 1.27}
    notices: {up: a heat treatment against pests, down: a boiler service}
    causes:
      - title: Panes broken
        text: hail breaks several roof panes, which are left unrepaired
        mark: fall
        lever: loss
        change: 1.4
        why: Heat escapes faster from then on.
      - title: Lamps on trial
        text: sodium grow lamps burn day and night for a trial, then are removed
        mark: hump
        lever: gains
        change: 3.7
        why: The lamps give off heat while they burn.
      - title: Overcast spell
        text: thick cloud covers the sky day and night for a while
        mark: damped
        lever: cycle
        change: 0.15
        why: With no sun by day and a blanket by night, the daily range narrows.
      - title: Gas rationed
        text: the boiler runs on rationed gas until supplies are restored
        mark: dip
        lever: power
        change: 0.7
        why: It gives less heat in the meantime.

  - name: milk-tank
    split: train
    setting: the temperature of the milk in a robotic dairy's cooled tank
    unit: °C
    freq: 15min
    max_length: 192
    mechanism: chiller
    level: 3.8
    spread: 0.7
    decimals: 2
    noise: 1.8
    input: {name: the thermostat setting, lever: setting, change: 1.37}
    notices: {up: a rush of milkings, down: a pre-chill before collection}
    causes:
      - title: Warm batch added
        text: a large batch of warm milk is pumped in, fast at first and then in a trickle
        mark: spike
        lever: leak
        change: 2.4
        why: It brings most heat at first.
      - title: Compressor trips
        text: one of the two compressors trips and stays off
        mark: rise
        lever: cooling
        change: 0.59
        why: The tank is cooled less from then on.
      - title: Agitator stutters
        text: the stirrer stutters until its relay is changed, so warm and cold pockets pass the probe
        mark: rough
        lever: noise
        change: 4.5
        why: Unmixed milk makes the readings jump about.
      - title: Pre-cooler switched on
        text: a plate cooler on the inlet pipe is switched on and left on
        mark: fall
        lever: leak
        change: 0.47
        why: The milk arrives with less heat in it.
      - title: Rapid chill mode
        text: the farmer selects the deep-chill mode for a while, then cancels it
        mark: dip
        lever: setting
        change: 0.65
        why: The tank aims lower until it is cancelled.

  - name: glasshouse-aphids
    split: test
    setting: the number of aphids on sample plants in a glasshouse protected by ladybirds
    unit: aphids
    freq: W
    min_length: 48
    max_length: 256
    mechanism: predation
    params: {attack: 0.9}
    level: 320
    decimals: 0
    noise: 1.4
    input: {name: the amount of soft new growth, lever: habitat, change: 2.4}
    notices: {up: a pause in ladybird releases, down: a release of extra ladybirds}
    influences:
      site: in the nursery glasshouse
      elsewhere: [in the hillside orchard, in the riverside hop garden]
      aside: the price of plant labels
      effort: {event: a release of extra ladybirds, sources: suppliers, each: 200, unit: ladybirds a week, lever: predators, change: 2.2}
      rule: {event: a round of extra feeding for the plants, gauge: the weekly sunshine, limit: 40, unit: hours, lever: habitat, change: 2.4}
    causes:
      - title: Ladybirds poisoned
        text: a spray meant for mildew kills the ladybirds, and its residue slowly wears off
        mark: spike
        lever: predators
        change: 0.14
        why: The aphids are least hunted at first.
      - title: Wasps established
        text: parasitic wasps are introduced, and breed there for good
        mark: fall
        lever: predators
        change: 1.8
        why: More enemies attack the aphids from then on.
      - title: Plants kept hungry
        text: the plants are kept short of nitrogen for a trial
        mark: dip
        lever: habitat
        change: 0.46
        why: Tough, slow growth feeds fewer aphids in the meantime.
      - title: Ants moving in
        text: ants that guard aphids begin to spread through the house
        mark: climb
        lever: predators
        change: 0.14
        why: The ladybirds reach fewer and fewer of them.

  - name: pasture-cover
    split: train
    setting: the grass standing on a dairy farm's pasture
    unit: kg of dry matter per hectare
    freq: W
    min_length: 48
    max_length: 128
    mechanism: harvest
    level: 2100
    decimals: 0
    noise: 0.85
    input: {name: the number of cows grazing, lever: effort, change: 1.47}
    notices: {up: a period with the herd housed, down: a stay by a neighbour's cattle}
    causes:
      - title: Herd enlarged
        text: the farmer buys a neighbour's herd and keeps it
        mark: fall
        lever: effort
        change: 1.39
        why: More mouths eat the same grass from then on.
      - title: Drought
        text: a drought sets in, then breaks
        mark: dip
        lever: capacity
        change: 0.71
        why: The land carries less grass until the rain returns.
      - title: Fertiliser spread
        text: one heavy dressing of nitrogen is spread, and is slowly used up
        mark: spike
        lever: capacity
        change: 1.7
        why: Growth is strongest at first.
      - title: Irrigation installed
        text: a permanent irrigation system is switched on
        mark: rise
        lever: capacity
        change: 1.36
        why: The land carries more grass from then on.

  - name: mastitis-cases
    split: train
    setting: the number of new udder infections among a cooperative's cows
    unit: cases
    freq: W
    min_length: 64
    max_length: 384
    mechanism: epidemic
    params: {count: 110}
    level: 110
    decimals: 0
    noise: 1.1
    input: {name: the spread between cows at milking, lever: contact, change: 1.8}
    notices: {up: a herd testing drive, down: a hygiene campaign}
    causes:
      - title: Teat dipping
        text: disinfecting after every milking becomes a permanent rule
        mark: fall
        lever: contact
        change: 0.48
        why: Fewer infections pass from cow to cow.
      - title: Damp bedding
        text: the farms use a damp, dirty bedding until the supply is changed
        mark: hump
        lever: imports
        change: 3.9
        why: More infections come from the surroundings in the meantime.
      - title: Liners perishing
        text: the milking machines' rubber liners stop being replaced, and begin to crack
        mark: climb
        lever: contact
        change: 3.1
        why: They carry ever more bacteria between cows.
      - title: Laboratory strike
        text: most samples go untested during a strike at the laboratory
        mark: dip
        lever: reporting
        change: 0.54
        why: Fewer cases are confirmed until it ends.

  - name: horse-painkiller
    split: validation
    setting: the level of a painkiller in the blood of a horse on regular doses
    unit: µg/ml
    freq: 2h
    max_length: 256
    mechanism: dosing
    params: {half_life: 3.0}
    period: [4, 12]
    level: 11
    decimals: 1
    noise: 0.85
    input: {name: the size of each dose, lever: dose, change: 1.5}
    notices: {up: a course of double doses, down: a trial of half doses}
    causes:
      - title: Feed refused
        text: the horse leaves much of its medicated feed for a while
        mark: dip
        lever: dose
        change: 0.64
        why: It swallows less of the drug in the meantime.
      - title: Second drug added
        text: a long-term medicine that competes for the same liver enzyme is added
        mark: rise
        lever: clearance
        change: 0.64
        why: The painkiller is cleared more slowly from then on.
      - title: Dose tapered
        text: the vet begins to wean the horse off the drug
        mark: slide
        lever: dose
        change: 0.48
        why: Each dose is a little smaller than the last.
      - title: Samples spoiled
        text: a run of blood samples is spoiled in a broken fridge
        mark: gap
        why: There are no results for that stretch.
    lookalikes:
      law: >-
        The horse gets an equal dose every 12 hours, and its body clears about half of the drug between doses.
      freq: 6h
      period: 2
      params: {half_life: 2.2, absorption: 5}
      decimals: 2
      noise: 0.3
      causes:
        - text: the dial on the dosing syringe is moved to another mark
          lever: dose
          pace: gradual
          swings: scaled
          why: Each dose then makes a jump of another size, and the level takes several doses to follow.
        - text: a change of feed alters how the liver clears the drug
          lever: clearance
          pace: gradual
          swings: same
          why: Each dose still makes the same jump, while the amount carried over changes dose by dose.
        - text: the analyser is zeroed on the wrong blank sample
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the analyser's calibration slope is entered wrongly
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: feed-silo
    split: test
    setting: the feed in a poultry farm's silo, which is refilled on a schedule
    unit: tonnes
    freq: D
    min_length: 96
    max_length: 384
    mechanism: stock
    period: [4, 10]
    level: 19
    decimals: 1
    noise: 0.85
    input: {name: the level that it is filled to, lever: target, change: 1.28}
    notices: {up: a stock build before a holiday, down: a feed mill shutdown, stop: a fumigation}
    causes:
      - title: Weight limit
        text: a weak bridge limits the lorries to part loads until it is repaired
        mark: dip
        lever: supply
        change: 0.61
        why: Only part of each order arrives in the meantime.
      - title: Second shed stocked
        text: a second shed of birds is put on the same silo for good
        mark: fall
        lever: demand
        change: 1.9
        why: It empties further between deliveries.
      - title: Load cell creeping
        text: a load cell under the silo begins to over-read, by more each day
        mark: climb
        lever: sensor
        change: 1.8
        why: The error grows while the real stock does not.
      - title: Winter reserve
        text: the farmer keeps an extra reserve while snow threatens the road
        mark: hump
        lever: target
        change: 1.34
        why: The silo is filled higher in the meantime.

  - name: tomato-price
    split: train
    setting: the price of tomatoes at a growers' auction
    unit: cents/kg
    freq: D
    max_length: 256
    mechanism: market
    params: {cycle: -0.3, peak: 0.58, width: 0.14}
    period: 7
    level: 135
    decimals: 1
    noise: 1.4
    input: {name: the demand from shops, lever: demand, change: 1.29}
    notices: {up: a supermarket promotion, down: a glut of imports}
    causes:
      - title: Frost abroad
        text: a frost ruins the crop of the main exporter, whose fields slowly come back
        mark: spike
        lever: supply
        change: 0.64
        why: Tomatoes are scarcest at first.
      - title: Food scare
        text: tomatoes are wrongly blamed for an outbreak, and shoppers slowly return
        mark: plunge
        lever: demand
        change: 0.64
        why: Demand is weakest at first.
      - title: Heating subsidy ends
        text: the subsidy on glasshouse heating is abolished
        mark: rise
        lever: cost
        change: 1.7
        why: Tomatoes cost more to grow from then on.
      - title: Export market lost
        text: a neighbouring country bars the growers' tomatoes for good
        mark: fall
        lever: supply
        change: 1.29
        why: The unsold crop floods the auction from then on.
