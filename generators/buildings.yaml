domain: buildings
scenarios:
  - name: archive-temperature
    split: test
    setting: the air temperature in a heated archive room
    unit: °C
    freq: 3h
    months: [11, 12]
    max_length: 768
    mechanism: thermostat
    params: {cycle: 0.35}
    period: 8
    level: 17.5
    spread: 1.1
    decimals: 2
    noise: 0.85
    input: {name: the thermostat setting, lever: setting, change: 1.27}
    notices: {up: a drying-out programme, down: a boiler service}
    influences:
      site: in the heated archive room
      elsewhere: [in the heated lecture hall, in the heated sports hall]
      aside: the fee for photocopies
      effort: {event: a drying-out programme, sources: portable heaters, each: 400, unit: W of extra heat, lever: setting, change: 1.4}
      rule: {event: a forced airing, gauge: the humidity under the floor, limit: 65, unit: "%", lever: loss, change: 1.5}
    causes:
      - title: Thermostat turned up
        text: the thermostat is turned up and left there
        mark: rise
        lever: setting
        change: 1.25
        why: The heater holds the room near whatever it is set to.
      - title: Window left open
        text: a window is left open for a while, then shut
        mark: dip
        lever: loss
        change: 1.46
        why: Heat escapes faster until the window is shut.
      - title: Boiler scaling up
        text: limescale starts to choke the boiler, a little more each day
        mark: slide
        lever: power
        change: 0.56
        why: The radiators give less and less heat.
      - title: Floodlights in use
        text: a conservator works under halogen floodlights for a while, then takes them away
        mark: hump
        lever: gains
        change: 3.7
        why: The lamps add heat for as long as they burn.

  - name: pool-temperature
    split: train
    setting: the water temperature in an indoor teaching pool
    unit: °C
    freq: 6h
    max_length: 512
    mechanism: thermostat
    level: 29
    spread: 0.9
    decimals: 2
    noise: 1.1
    input: {name: the temperature setting, lever: setting, change: 1.27}
    notices: {up: a course of baby swimming lessons, down: a boiler inspection}
    causes:
      - title: Energy saving policy
        text: the council adopts a permanent energy-saving setting for its pools
        mark: fall
        lever: setting
        change: 0.75
        why: The boiler now aims at a lower temperature.
      - title: Therapy course
        text: the pool is set up for a short course of arthritis therapy, then put back
        mark: hump
        lever: setting
        change: 1.27
        why: Therapy needs warmer water, but only while the course runs.
      - title: Mains top-up
        text: a stuck valve lets in mains water, strongly at first and less as it reseats
        mark: plunge
        lever: loss
        change: 1.9
        why: Mains water is cold, and the boiler catches up as the flow eases.
      - title: Probe drifting
        text: the ageing probe begins to over-read, by more each day
        mark: climb
        lever: sensor
        change: 1.23
        why: The error grows steadily while the water stays the same.
      - title: Damp junction box
        text: damp gets into the probe's junction box until it is dried out
        mark: rough
        lever: noise
        change: 4.5
        why: A poor connection makes the readings jump about.

  - name: flat-temperature
    split: train
    setting: the living-room temperature in a centrally heated flat
    unit: °C
    freq: h
    months: [11, 12, 1]
    max_length: 1536
    mechanism: thermostat
    params: {cycle: 0.3}
    period: 24
    level: 20
    spread: 1.3
    decimals: 2
    noise: 0.85
    input: {name: the thermostat setting, lever: setting, change: 1.27}
    notices: {up: a stay by elderly relatives, down: a weekend away}
    causes:
      - title: Tenants away
        text: the tenants switch to the holiday setting until they come home
        mark: dip
        lever: setting
        change: 0.73
        why: The holiday setting heats less, and ends on their return.
      - title: Draughts sealed
        text: the draughty windows are sealed for good
        mark: rise
        lever: loss
        change: 0.72
        why: Less heat escapes, so the same radiators keep the room warmer.
      - title: Clear skies
        text: a spell of cloudless days and frosty nights comes and goes
        mark: swing
        lever: cycle
        change: 2.3
        why: Sun by day and frost by night widen the daily range.
      - title: Frozen thermometer
        text: the thermometer hangs on its last reading until it is restarted
        mark: stuck
        why: A hung sensor reports the same number again and again.

  - name: office-co2
    split: test
    setting: the carbon dioxide in an open-plan office
    unit: ppm
    freq: 2h
    max_length: 1024
    mechanism: tank
    params: {cycle: 1.3, background: 1.0, flush: 1.0, removal: 0, width: 0.13}
    period: 12
    level: 760
    decimals: 0
    noise: 0.85
    input: {name: the number of staff present, lever: source, change: 1.7}
    notices: {up: an all-staff training event, down: a company retreat}
    influences:
      site: in the open-plan office
      elsewhere: [in the school sports hall, in the branch library]
      aside: the order for printer paper
      effort: {event: a training event, sources: trainers, each: 12, unit: visitors an hour, lever: source, change: 1.9}
      rule: {event: a boost of the ventilation, gauge: the temperature in the roof space, limit: 30, unit: °C, lever: flush, change: 2.4}
    causes:
      - title: Second team arrives
        text: a second team moves into the office for good
        mark: rise
        lever: source
        change: 1.6
        why: More people breathe out more carbon dioxide.
      - title: Fan breaks down
        text: a ventilation fan is out of action until a spare part comes
        mark: hump
        lever: flush
        change: 0.61
        why: Stale air is not replaced while the fan is off.
      - title: Rail strike
        text: most staff work from home for the length of a rail strike
        mark: dip
        lever: source
        change: 0.52
        why: Fewer people breathe in the room until the strike ends.
      - title: Logger unplugged
        text: the monitor is unplugged by a cleaner, and plugged in again later
        mark: gap
        why: Nothing is recorded without power.

  - name: basement-radon
    split: train
    setting: the radon level in a basement
    unit: Bq/m³
    freq: 6h
    max_length: 1024
    mechanism: tank
    level: 240
    decimals: 0
    noise: 0.85
    input: {name: the seepage of soil gas, lever: source, change: 1.7}
    notices: {up: a spell with the vents sealed, down: an airing programme}
    influences:
      site: in the house's basement
      elsewhere: [in the school's classroom, in the chapel's vestry]
      aside: the cost of insurance
      effort: {event: an airing programme, sources: fans, each: 40, unit: m³ of air an hour, lever: flush, change: 2.8}
      rule: {event: a sealing of the vents, gauge: the level of the stream outside, limit: 1.5, unit: m, lever: flush, change: 0.35}
    causes:
      - title: Sump installed
        text: a radon sump is installed under the floor
        mark: fall
        lever: source
        change: 0.57
        why: Soil gas is drawn off before it can enter.
      - title: Crack widening
        text: a crack in the floor slab starts to widen little by little
        mark: climb
        lever: source
        change: 2.7
        why: Ever more soil gas seeps in.
      - title: Vents boarded up
        text: the air bricks are boarded over during building work
        mark: hump
        lever: flush
        change: 0.27
        why: Radon builds up until the vents are uncovered.
      - title: Drying fans
        text: hired fans blow outdoor air through the basement until the plaster is dry
        mark: dip
        lever: flush
        change: 2.4
        why: Fresh air dilutes the radon while the fans run.
      - title: Gusty weather
        text: a spell of gusty weather makes the air pressure flutter
        mark: rough
        lever: noise
        change: 4.5
        why: Soil gas is pumped in by fits and starts.
    lookalikes:
      law: >-
        Radon seeps in through the floor, mostly at night. The basement is well sealed, and only about half of its air
        is replaced in a day.
      period: 4
      params: {cycle: 3, peak: 0.25, width: 0.25, flush: 0.19, removal: 0}
      noise: 0.18
      causes:
        - text: building work changes how much radon the floor lets in
          lever: source
          pace: gradual
          swings: scaled
          why: Each night's intake then differs in size, and the store takes time to follow.
        - text: the basement's air vents are set to another opening
          lever: flush
          pace: gradual
          swings: same
          why: Each night still adds as much, while the amount carried over changes bit by bit.
        - text: the detector subtracts a wrong background count
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the detector converts its counts with a wrong factor
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: tower-sway
    split: validation
    setting: the sideways displacement at the top of a tall tower
    unit: mm
    freq: s
    max_length: 1024
    mechanism: oscillator
    period: [4, 12]
    level: 150
    spread: 36
    decimals: 0
    noise: 0.5
    input: {name: the wind pressure, lever: load, change: 1.33}
    notices: {up: a passing squall, down: a lull in the wind}
    causes:
      - title: Wind picks up
        text: a front arrives and the wind stays stronger from then on
        mark: rise
        lever: load
        change: 1.29
        why: A stronger wind leans the tower further over.
      - title: Downburst
        text: a downburst hits at full force and blows itself out
        mark: spike
        lever: load
        change: 1.5
        why: The push is greatest at first and then dies away.
      - title: Damper locked
        text: the tuned mass damper is locked for a test, then released
        mark: swing
        lever: damping
        change: 0.3
        why: Without damping the tower rocks more widely.
      - title: Satellite fix lost
        text: the position receiver loses its satellites, then finds them again
        mark: gap
        why: There is no position without a fix.

  - name: lift-wait
    split: train
    setting: the average wait for a lift in a hospital
    unit: seconds
    freq: D
    min_length: 96
    max_length: 365
    mechanism: queue
    params: {cycle: -0.35, peak: 0.79, width: 0.12}
    period: 7
    level: 48
    decimals: 1
    noise: 1.1
    input: {name: the number of lift journeys, lever: arrivals, change: 1.25}
    notices: {up: a ward relocation, down: a pause in visiting}
    causes:
      - title: Lift being overhauled
        text: one of the lifts is taken out for an overhaul, then returned
        mark: hump
        lever: service
        change: 0.84
        why: The other lifts carry everyone in the meantime.
      - title: Faster doors
        text: faster doors and a better controller are fitted to every lift
        mark: fall
        lever: service
        change: 1.21
        why: Each trip takes less time from then on.
      - title: Clinic moves upstairs
        text: the outpatient clinic moves to the top floor for good
        mark: rise
        lever: arrivals
        change: 1.21
        why: More passengers share the same lifts from then on.
      - title: Visitors barred
        text: visitors are barred until an outbreak is over
        mark: dip
        lever: arrivals
        change: 0.67
        why: Fewer people call the lifts while the ban lasts.

  - name: hall-water-use
    split: train
    setting: the water used in a student hall of residence
    unit: litres
    freq: 2h
    months: [10, 1, 2]
    max_length: 720
    mechanism: demand
    params: {cycle: 1.1, peak: 0.34, second: 0.9, second_peak: 0.76, width: 0.1}
    period: 12
    level: 720
    decimals: 0
    noise: 2.3
    input: {name: the number of residents, lever: customers, change: 1.44}
    notices:
      up: a sports tournament with visiting teams
      down: a field trip
      stop: a shut-off of the water main
    causes:
      - title: New wing opens
        text: a new wing of bedrooms is connected to the same meter
        mark: rise
        lever: customers
        change: 1.45
        why: More residents use more water from then on.
      - title: Reading week
        text: many students go home for a short break
        mark: dip
        lever: customers
        change: 0.67
        why: Fewer people wash and cook until they return.
      - title: Meter silting up
        text: grit begins to slow the meter's impeller, more each day
        mark: slide
        lever: sensor
        change: 0.52
        why: The meter misses a growing share of the flow.
      - title: Undersized meter
        text: the meter is replaced by one too small for the busiest hours
        mark: clipped
        why: It cannot register more than its top rate.

  - name: kitchen-cold-room
    split: train
    setting: the air temperature in a hotel's walk-in cold room
    unit: °C
    freq: h
    min_length: 96
    max_length: 720
    mechanism: chiller
    period: [4, 12]
    level: 4
    spread: 1.2
    decimals: 2
    noise: 1.8
    input: {name: the thermostat setting, lever: setting, change: 1.4}
    notices: {up: a banquet with constant deliveries, down: a pre-chilling run}
    causes:
      - title: Refrigerant leak
        text: refrigerant starts to seep from a pinhole in the pipework
        mark: climb
        lever: cooling
        change: 0.41
        why: The unit cools less as its charge runs down.
      - title: Stricter food rules
        text: the chef adopts a stricter storage standard for raw fish
        mark: fall
        lever: setting
        change: 0.66
        why: Raw fish must be kept colder, so the setting is lowered.
      - title: Hot stock stored
        text: several pots of hot stock are put inside to cool
        mark: spike
        lever: leak
        change: 2.4
        why: They give off most heat at first, and less as they cool.
      - title: Kitchen closed
        text: the kitchen closes for a short holiday, so its ovens are cold and the door stays shut
        mark: dip
        lever: leak
        change: 0.45
        why: Less heat gets in until it reopens.

  - name: green-roof-moisture
    split: test
    setting: the moisture in the soil of an irrigated roof garden
    unit: '% by volume'
    freq: 6h
    months: [4, 5]
    min_length: 64
    max_length: 512
    mechanism: soil
    params: {rain: 0.07}
    level: 24
    decimals: 1
    bounds: [0, 60]
    noise: 0.5
    input: {name: the drip irrigation rate, lever: watering, change: 1.9}
    notices: {up: a period of extra watering, down: a hosepipe ban}
    causes:
      - title: Heatwave
        text: a heatwave settles over the city, then breaks
        mark: dip
        lever: uptake
        change: 2.1
        why: Plants and sun draw out more water while it lasts.
      - title: Second drip line
        text: a second drip line is added for good
        mark: rise
        lever: watering
        change: 1.9
        why: More water reaches the soil every day.
      - title: Drippers furring up
        text: limescale begins to block the drippers one by one
        mark: slide
        lever: watering
        change: 0.36
        why: Less and less water gets through.
      - title: Outlet blocked
        text: leaves block the roof outlet until the caretaker clears it
        mark: hump
        lever: drainage
        change: 0.13
        why: Water cannot drain while the outlet is blocked.
    lookalikes:
      law: >-
        Sprinklers give an equal watering once a day, and no rain falls. Between waterings, the thin soil loses about
        half of its water.
      freq: 12h
      period: 2
      params: {watering: 0.07, uptake: 0.33, rain: 0, drainage: 0}
      level: 18
      decimals: 2
      noise: 0.4
      causes:
        - text: the sprinklers are fitted with nozzles of another size
          lever: watering
          pace: gradual
          swings: scaled
          why: Each watering then makes a jump of another size, and the soil takes several to follow.
        - text: the beds are covered with shade netting of another density
          lever: uptake
          pace: gradual
          swings: same
          why: Each watering still makes the same jump, while the water carried over changes from one to the next.
        - text: the logger adds a wrong constant to the probe's signal
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the logger multiplies the probe's signal by a wrong constant
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.
