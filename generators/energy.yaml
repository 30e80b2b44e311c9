domain: energy
scenarios:
  - name: rooftop-solar
    split: test
    setting: the output of the solar panels on a school roof
    unit: kW
    freq: 3h
    months: [4, 5]
    max_length: 1024
    mechanism: solar
    params: {peak: 0.54}
    period: 8
    level: 9
    decimals: 1
    noise: 0.5
    input: {name: the area of working panels, lever: capacity, change: 1.8}
    notices:
      up: a trial of reflective sheeting
      down: a partial shutdown for roof work
      stop: an inverter replacement
    causes:
      - title: More panels
        text: a second array of panels is connected
        mark: rise
        lever: capacity
        change: 1.8
        why: More panels make more power every day from then on.
      - title: Wildfire smoke
        text: smoke from distant wildfires hangs over the town until the wind changes
        mark: dip
        lever: haze
        change: 5.0
        why: Smoke dims the sun while it lasts.
      - title: Dust building up
        text: dust from a new quarry begins to build up on the glass
        mark: slide
        lever: capacity
        change: 0.35
        why: Less and less light reaches the cells.
      - title: Smaller inverter
        text: the inverter is replaced by one too small for the array
        mark: clipped
        why: Output cannot pass the inverter's rating around noon.

  - name: desert-solar-farm
    split: train
    setting: the output of a solar farm in a desert
    unit: MW
    freq: h
    months: [3, 4, 5]
    max_length: 2048
    mechanism: solar
    params: {cloud: 0.1}
    period: 24
    level: 42
    decimals: 0
    noise: 1.4
    input: {name: the number of panels in service, lever: capacity, change: 1.7}
    notices: {up: a trial of sun-tracking mounts, down: a curtailment order, stop: a substation outage}
    causes:
      - title: Dust storm
        text: a dust storm strikes, and the air slowly clears
        mark: plunge
        lever: haze
        change: 6.8
        why: The light is dimmest at first and returns as the dust settles.
      - title: Hail damage
        text: hail destroys a block of panels, which is written off
        mark: fall
        lever: capacity
        change: 0.6
        why: The farm is smaller from then on.
      - title: Extension being built
        text: new rows of panels begin to be connected, a few each day
        mark: climb
        lever: capacity
        change: 2.5
        why: Capacity keeps growing.
      - title: Telemetry lost
        text: the data link to the farm is down until a mast is repaired
        mark: gap
        why: No readings arrive.

  - name: monthly-solar-yield
    split: train
    setting: the energy made each month by a northern town's solar panels
    unit: MWh
    freq: MS
    max_length: 256
    mechanism: solar
    params: {daylight: 1.7, peak: 0.45, haze: 0.05, cloud: 0.15}
    period: 12
    level: 310
    decimals: 0
    noise: 1.4
    input: {name: the installed capacity, lever: capacity, change: 1.7}
    notices: {up: a loan of extra panels, down: a rewiring programme, stop: a grid disconnection}
    causes:
      - title: Solar park opens
        text: a solar park opens on the old airfield
        mark: rise
        lever: capacity
        change: 1.7
        why: Capacity is larger from then on.
      - title: Safety recall
        text: one make of inverter is switched off under a recall, until all are cleared at once
        mark: dip
        lever: capacity
        change: 0.57
        why: Part of the capacity is idle in the meantime.
      - title: Panels delaminating
        text: a faulty batch of panels begins to fail, more every year
        mark: slide
        lever: capacity
        change: 0.4
        why: Working capacity keeps shrinking.
      - title: Estimated returns
        text: the utility copies its last figure into every return until an audit stops it
        mark: stuck
        why: The same number is reported each month.

  - name: home-battery
    split: train
    setting: the charge in an off-grid cabin's solar battery
    unit: '%'
    freq: 2h
    months: [4, 5]
    max_length: 1024
    mechanism: battery
    period: 12
    level: 62
    spread: 13
    decimals: 1
    bounds: [0, 100]
    noise: 0.5
    input: {name: the household's power use, lever: load, change: 2.0}
    notices: {up: a spell with the cabin empty, down: a house party}
    causes:
      - title: Overcast spell
        text: thick cloud settles in for a while, then clears
        mark: dip
        lever: charging
        change: 0.48
        why: The panels put less back until the sun returns.
      - title: Freezer bought
        text: a chest freezer is plugged in for good
        mark: fall
        lever: load
        change: 1.8
        why: More is drawn from the battery every day.
      - title: Owners away
        text: the owners go travelling for a while and switch most things off
        mark: hump
        lever: load
        change: 0.17
        why: Little is drawn until they return.
      - title: Ivy spreading
        text: ivy begins to creep across the panels
        mark: slide
        lever: charging
        change: 0.36
        why: Less and less charge comes in.

  - name: satellite-battery
    split: test
    setting: the charge in the battery of a satellite in low orbit
    unit: '%'
    freq: 10min
    min_length: 128
    mechanism: battery
    period: 9
    level: 72
    spread: 7
    decimals: 1
    bounds: [0, 100]
    noise: 0.8
    input: {name: the payload's power draw, lever: load, change: 2.0}
    notices: {up: a payload standby, down: a radar imaging campaign}
    causes:
      - title: Solar string lost
        text: debris knocks out part of a solar wing for good
        mark: fall
        lever: charging
        change: 0.5
        why: Less charge comes in on every orbit.
      - title: Imaging campaign
        text: the radar is run for a mapping campaign, then switched off
        mark: dip
        lever: load
        change: 1.8
        why: It drains the battery while it runs.
      - title: Charge limit raised
        text: controllers permanently lift the limit at which charging stops
        mark: rise
        lever: limit
        change: 1.22
        why: The battery fills further on every orbit.
      - title: Ground station down
        text: telemetry is lost until the ground station is repaired
        mark: gap
        why: No readings are received.

  - name: transformer-oil
    split: train
    setting: the oil temperature in a substation transformer
    unit: °C
    freq: h
    max_length: 1536
    mechanism: heating
    params: {cycle: 0.25, peak: 0.76, second: 0.6, second_peak: 0.38, width: 0.12, rate: 0.4}
    period: 24
    level: 58
    spread: 7
    decimals: 1
    noise: 1.12
    input: {name: the electrical load, lever: load, change: 1.17}
    notices: {up: a transfer of load from another substation, down: a factory shutdown}
    causes:
      - title: Neighbour's load transferred
        text: the transformer carries a neighbouring substation's customers during repairs there
        mark: hump
        lever: load
        change: 1.16
        why: More current makes more heat in the meantime.
      - title: Fans fitted
        text: cooling fans are fitted to the radiators
        mark: fall
        lever: cooling
        change: 1.48
        why: Heat is shed faster from then on.
      - title: Radiators sludging
        text: sludge begins to clog the radiators
        mark: climb
        lever: cooling
        change: 0.64
        why: It sheds heat less and less well.
      - title: Cold spell
        text: a spell of cold, wet weather passes over, with no change in load
        mark: dip
        lever: ambient
        change: 0.41
        why: Colder air cools the oil while it lasts.
      - title: Telemetry fault
        text: the substation's telemetry unit is dead until it is replaced
        mark: gap
        why: No readings arrive in between.
    lookalikes:
      law: >-
        The transformer feeds a furnace that melts one charge an hour. Its oil stores heat, and takes three or four
        hours to settle after any change.
      only: up
      freq: 15min
      period: 4
      params: {cycle: 2.4, peak: 0.5, width: 0.25, rate: 0.22, ambient: 0.6}
      level: 42
      noise: 0.5
      causes:
        - text: the furnace draws a different current for each melt
          lever: load
          pace: gradual
          swings: scaled
          why: Each burst then adds another amount of heat, and the metal takes time to follow.
        - text: a different number of the oil's radiators is in service
          lever: cooling
          pace: gradual
          swings: same
          why: Each burst still adds as much heat, while the heat left over from earlier ones builds up.
        - text: the gauge's signal picks up a constant stray voltage
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the gauge's signal goes through an amplifier of the wrong gain
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: town-electricity
    split: train
    setting: the electricity drawn by a small industrial town
    unit: MWh
    freq: D
    max_length: 512
    mechanism: demand
    params: {cycle: -0.33, peak: 0.8, width: 0.12, count: 3000}
    period: 7
    level: 420
    decimals: 0
    noise: 1.1
    input: {name: the level of industrial activity, lever: customers, change: 1.25}
    notices: {up: a cold snap, down: a works holiday, stop: a planned blackout}
    influences:
      site: in the industrial town
      elsewhere: [in the capital city, in the mining village]
      aside: the fee for reading a meter
      effort: {event: a run of extra smelting, sources: furnaces, each: 20, unit: tonnes a day, lever: customers, change: 1.45}
      rule: {event: a pause in factory work, gauge: the wholesale price of power, limit: 150, unit: euros per MWh, lever: customers, change: 0.78}
    causes:
      - title: Smelter closes
        text: the town's foundry closes for good
        mark: fall
        lever: customers
        change: 0.8
        why: Its largest consumer is gone.
      - title: Heatwave
        text: a heatwave keeps air conditioners running until it breaks
        mark: hump
        lever: customers
        change: 1.27
        why: Cooling adds demand while the heat lasts.
      - title: Seven-day shifts
        text: the factories spread the same work over all seven days for a while
        mark: damped
        lever: cycle
        change: 0.15
        why: Weekends look like weekdays.
      - title: Tariff escalator
        text: the tariff begins to go up a little every week
        mark: slide
        lever: price
        change: 1.49
        why: Customers cut back more and more.

  - name: wholesale-power-price
    split: validation
    setting: the wholesale price of electricity
    unit: €/MWh
    freq: 3h
    max_length: 1024
    mechanism: market
    params: {cycle: -0.35, peak: 0.74, second: 0.7, second_peak: 0.36, width: 0.12}
    period: 8
    level: 78
    decimals: 1
    noise: 1.8
    input: {name: the cost of gas, lever: cost, change: 1.7}
    notices: {up: a reactor refuelling outage, down: a spell of strong wind}
    influences:
      site: in the electricity market
      elsewhere: [in the district heat market, in the process steam market]
      aside: the fee for a paper invoice
      effort: {event: a run of standby production, sources: standby plants, each: 40, unit: MW, lever: supply, change: 1.4}
      rule: {event: a shutdown of the coastal plants, gauge: the wind speed at sea, limit: 90, unit: km/h, lever: supply, change: 0.75}
    causes:
      - title: Reactor offline
        text: a nuclear plant is offline until its repairs are finished
        mark: hump
        lever: supply
        change: 0.75
        why: Dearer plants set the price in the meantime.
      - title: Windy spell
        text: a long run of gales keeps the wind farms at full output, then ends
        mark: dip
        lever: supply
        change: 1.33
        why: Cheap power floods the market while it blows.
      - title: Interconnector opens
        text: a cable to a country with cheap hydropower enters service
        mark: fall
        lever: supply
        change: 1.29
        why: There is more supply from then on.
      - title: Price cap
        text: the regulator imposes a price cap
        mark: clipped
        why: No trade can clear above the cap.

  - name: hydro-intake-flow
    split: train
    setting: the flow reaching a small hydroelectric plant
    unit: m³/s
    freq: D
    min_length: 64
    max_length: 512
    mechanism: runoff
    params: {regulated: 0.5}
    level: 12
    decimals: 1
    noise: 0.85
    input: {name: the release from the upstream reservoir, lever: release, change: 2.6}
    notices: {up: a reservoir drawdown, down: a tunnel inspection, stop: a closure of the intake}
    causes:
      - title: Diversion tunnel opens
        text: a tunnel bringing water from the next valley is opened
        mark: rise
        lever: release
        change: 2.2
        why: More water comes down from then on.
      - title: Drought
        text: a drought grips the catchment, then breaks
        mark: dip
        lever: rain
        change: 0.27
        why: Little water runs off until the rain returns.
      - title: Irrigation canal opens
        text: an irrigation canal upstream enters service
        mark: fall
        lever: withdrawal
        change: 3.0
        why: It takes a share of the river from then on.
      - title: Reservoir lowered
        text: the reservoir upstream is drawn down at a steady rate for dam repairs
        mark: hump
        lever: release
        change: 2.4
        why: Its stored water passes the plant until the drawdown ends.
    lookalikes:
      law: >-
        A storm each afternoon soaks into a marsh, as does a steady spring. The marsh drains to the river over a day
        or two. A pipeline adds a steady flow just above the plant, where a canal takes a fixed share of the whole.
      only: up
      freq: 12h
      period: 2
      params: {cycle: 3, peak: 0.5, width: 0.25, storms: 0, seepage: 0.42, regulated: 0.25, recharge: 0.25, withdrawn: 0.45}
      decimals: 2
      noise: 0.4
      causes:
        - text: the amount of rain that each afternoon's storm brings changes
          lever: rain
          pace: gradual
          swings: scaled
          why: Each storm then adds another amount, and the marsh takes days to follow.
        - text: the amount of water that the spring gives changes
          lever: recharge
          pace: gradual
          swings: same
          why: A steady inflow has no daily cycle, and the store takes days to pass it on.
        - text: the amount of water that the pipeline delivers changes
          lever: release
          pace: sudden
          swings: same
          why: The pipeline's flow has no daily cycle, and reaches the plant at once.
        - text: the share of the flow that the canal takes changes
          lever: withdrawal
          pace: sudden
          swings: scaled
          why: The plant at once gets another share of everything, swings included.

  - name: turbine-gearbox-debris
    split: test
    setting: the metal particles in a wind turbine's gearbox oil, which is filtered on a schedule
    unit: ppm
    freq: D
    max_length: 512
    mechanism: wear
    params: {wear: 0.9}
    period: [4, 12]
    level: 45
    decimals: 1
    noise: 0.5
    input: {name: the load on the gearbox, lever: load, change: 1.33}
    notices: {up: a run at uprated power, down: a noise curtailment}
    causes:
      - title: Bearing pitted
        text: a lightning strike leaves a bearing pitted
        mark: rise
        lever: wear
        change: 2.1
        why: The damaged bearing sheds more metal from then on.
      - title: Better lubricant
        text: the operator changes for good to an oil that protects the gears better
        mark: fall
        lever: wear
        change: 0.29
        why: The gears wear more slowly from then on.
      - title: Stormy season
        text: a run of storms works the turbine hard, then passes
        mark: hump
        lever: load
        change: 1.36
        why: Heavy loads grind off more metal while they last.
      - title: Bat curfew
        text: the turbine is throttled until the bats have migrated
        mark: dip
        lever: load
        change: 0.73
        why: Light loads wear it less in the meantime.
    lookalikes:
      law: >-
        The gears shed particles at a steady rate. Once a day, a filter takes about half of the particles out of the
        oil.
      freq: 12h
      period: 2
      params: {wear: 30, feedback: 0, residue: 0.5}
      noise: 0.15
      max_length: 2048
      causes:
        - text: a change of load alters how much metal the gears shed
          lever: wear
          pace: gradual
          swings: scaled
          why: Each climb between filterings then has another height, and the leftovers take several to follow.
        - text: a change of cartridge alters what share the filter catches
          lever: service
          pace: gradual
          swings: same
          why: Each climb between filterings is as high as before, while the leftovers change from one to the next.
        - text: the particle counter subtracts a wrong background count
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the particle counter assumes a wrong volume of oil
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.
