domain: water
scenarios:
  - name: river-discharge
    split: test
    setting: the discharge of a river below a reservoir
    unit: m³/s
    freq: 6h
    min_length: 64
    max_length: 1024
    mechanism: runoff
    params: {regulated: 0.5}
    level: 36
    decimals: 1
    noise: 0.5
    input: {name: the release from the reservoir, lever: release, change: 2.9}
    notices: {up: a release for a canoe race, down: a closure of the dam's outlet}
    causes:
      - title: Fish flow rule
        text: a new licence obliges the dam to pass more water for fish
        mark: rise
        lever: release
        change: 2.5
        why: More water is let through from then on.
      - title: Irrigation season
        text: farmers pump from the river until their crops are ripe
        mark: dip
        lever: withdrawal
        change: 3.5
        why: Water is taken out while the pumps run.
      - title: Landslide dam bursts
        text: a lake behind a landslide on a tributary bursts out and empties
        mark: spike
        lever: release
        change: 4.3
        why: The outflow is greatest at first and falls as the lake drains.
      - title: City intake opens
        text: a city's new intake upstream enters service
        mark: fall
        lever: withdrawal
        change: 3.3
        why: Part of the river is taken from then on.
    lookalikes:
      law: >-
        Snow melts by day and soaks into a gravel plain, as does steady leakage from a canal. The plain drains to the
        river over a day or two. The dam's steady release joins just above the gauge, where a weir diverts a fixed
        share of the whole flow.
      only: up
      period: 4
      params: {cycle: 3, peak: 0.5, width: 0.25, storms: 0, seepage: 0.21, regulated: 0.25, recharge: 0.25, withdrawn: 0.45}
      decimals: 2
      noise: 0.4
      max_length: 256
      causes:
        - text: a change in the weather alters how much snow melts
          lever: rain
          pace: gradual
          swings: scaled
          why: Each day's melt then has another size, and the store takes days to follow.
        - text: a change in the canal's level alters how much of it leaks
          lever: recharge
          pace: gradual
          swings: same
          why: A steady inflow has no daily cycle, and the store takes days to pass it on.
        - text: the dam's outlet is set to release a different flow
          lever: release
          pace: sudden
          swings: same
          why: A steady release has no daily cycle, and reaches the gauge at once.
        - text: the weir is set to divert a different share of the flow
          lever: withdrawal
          pace: sudden
          swings: scaled
          why: The gauge at once gets another share of everything, swings included.

  - name: glacier-stream
    split: train
    setting: the flow in a stream fed by a glacier
    unit: m³/s
    freq: 2h
    months: [6]
    min_length: 64
    max_length: 1024
    mechanism: runoff
    params: {cycle: 1.0, peak: 0.58, storms: 0.35, regulated: 0.2, seepage: 0.8}
    period: 12
    level: 5.5
    decimals: 2
    noise: 1.8
    input: {name: the rate of melting, lever: rain, change: 1.8}
    notices: {up: a warm spell, down: a cold front}
    causes:
      - title: Heatwave
        text: a heatwave sits over the mountains, then breaks
        mark: hump
        lever: rain
        change: 1.8
        why: Ice melts faster while it lasts.
      - title: Summer snowfall
        text: fresh snow whitens the glacier, then slowly wears away
        mark: plunge
        lever: rain
        change: 0.31
        why: Bright snow reflects the sun, and melting resumes as it goes.
      - title: Hydro intake opens
        text: a hydroelectric intake opens above the gauge
        mark: fall
        lever: withdrawal
        change: 3.0
        why: Part of the stream is diverted from then on.
      - title: Gauge washed out
        text: the gauge is knocked out by a boulder, and later replaced
        mark: gap
        why: Nothing is measured in between.
    lookalikes:
      law: >-
        Ice melts by day and soaks into a moraine, as does steady seepage from a lake. The moraine drains to the
        stream over a day or two. A tunnel adds a steady flow just above the gauge, where an intake takes a fixed
        share of the whole.
      only: up
      freq: 4h
      period: 6
      params: {cycle: 3, peak: 0.5, width: 0.25, storms: 0, seepage: 0.14, regulated: 0.25, recharge: 0.25, withdrawn: 0.45}
      noise: 0.4
      max_length: 512
      causes:
        - text: a different air mass changes how much ice melts
          lever: rain
          pace: gradual
          swings: scaled
          why: Each day's melt then has another size, and the store takes days to follow.
        - text: a different lake level changes how much water seeps out
          lever: recharge
          pace: gradual
          swings: same
          why: A steady inflow has no daily cycle, and the store takes days to pass it on.
        - text: the tunnel's gate is set to pass a different flow
          lever: release
          pace: sudden
          swings: same
          why: The tunnel's flow has no daily cycle, and reaches the gauge at once.
        - text: the intake is set to take a different share of the flow
          lever: withdrawal
          pace: sudden
          swings: scaled
          why: The gauge at once gets another share of everything, swings included.

  - name: karst-spring
    split: train
    setting: the flow from a limestone spring
    unit: litres/s
    freq: W
    min_length: 64
    max_length: 384
    mechanism: runoff
    params: {regulated: 0, storms: 0.9, recession: 0.35, withdrawn: 0.45}
    level: 260
    decimals: 0
    noise: 0.65
    input: {name: the rainfall, lever: rain, change: 1.7}
    notices: {up: a recharge trial, down: a pumping test}
    causes:
      - title: Wells multiplying
        text: more and more wells begin to be drilled into the aquifer
        mark: slide
        lever: withdrawal
        change: 2.6
        why: They capture a growing share of its water.
      - title: Mine pumps stop
        text: a nearby mine stops pumping groundwater for good
        mark: rise
        lever: withdrawal
        change: 0.13
        why: The water that it took now reaches the spring.
      - title: Long drought
        text: a long drought sets in, and finally breaks
        mark: dip
        lever: rain
        change: 0.57
        why: The aquifer gets little recharge until then.
      - title: Wet period
        text: an unusually rainy period comes and goes
        mark: hump
        lever: rain
        change: 1.8
        why: The aquifer gets more recharge while it lasts.

  - name: sewer-inflow
    split: train
    setting: the flow into a sewage works from combined sewers
    unit: litres/s
    freq: h
    min_length: 64
    max_length: 2048
    mechanism: runoff
    params:
      cycle: 0.8
      peak: 0.36
      second: 0.8
      second_peak: 0.78
      width: 0.1
      seepage: 1.2
      storms: 0.8
      dry: 1.4
      regulated: 0.45
    period: 24
    level: 310
    decimals: 0
    noise: 1.4
    input: {name: the discharge from industry, lever: release, change: 2.7}
    notices: {up: a festival in the town, down: a factory shutdown, stop: a diversion to another works}
    causes:
      - title: Brewery connected
        text: a large brewery is connected to the sewers
        mark: rise
        lever: release
        change: 2.3
        why: Its effluent adds to the flow from then on.
      - title: Temporary diversion
        text: part of the sewage is pumped to another works during repairs
        mark: dip
        lever: withdrawal
        change: 3.2
        why: Less arrives until the repairs end.
      - title: Sensor greasing over
        text: grease begins to coat the flow sensor, which misses more each day
        mark: slide
        lever: sensor
        change: 0.44
        why: The readings fall further and further below the truth.
      - title: Overflow weir lowered
        text: the overflow weir is lowered, so that anything above a set flow spills to a tank
        mark: clipped
        why: The works never receives more than that flow.

  - name: tap-chlorine
    split: test
    setting: the chlorine in the water leaving a treatment works
    unit: mg/l
    freq: 15min
    mechanism: tank
    params: {flush: 0.4, removal: 0.5}
    level: 0.9
    decimals: 3
    noise: 0.8
    input: {name: the chlorine dosing rate, lever: source, change: 1.5}
    notices:
      up: a disinfection of the mains
      down: a dosing pump service
      stop: a shutdown of the dosing plant
    influences:
      site: at the treatment works
      elsewhere: [at the municipal lido, at the paper mill]
      aside: the budget for grass cutting
      effort: {event: a spell of booster dosing, sources: standby pumps, each: 20, unit: litres of hypochlorite an hour, lever: source, change: 1.7}
      rule: {event: a cut in the chlorine dose, gauge: the pressure in the dosing line, limit: 4.0, unit: bar, lever: source, change: 0.6}
    causes:
      - title: Dose raised
        text: the operators adopt a stronger dose as their new standard
        mark: rise
        lever: source
        change: 1.5
        why: More chlorine is added from then on.
      - title: Peaty water
        text: a slug of peaty water enters the works and is slowly flushed through
        mark: plunge
        lever: removal
        change: 2.9
        why: Organic matter uses up chlorine, most of all at first.
      - title: Injector crusting up
        text: crystals begin to build up in the injector
        mark: slide
        lever: source
        change: 0.48
        why: Less and less chlorine gets in.
      - title: Air in pump
        text: air bubbles make the dosing pump stutter until it is bled
        mark: rough
        lever: noise
        change: 4.5
        why: The dose varies from stroke to stroke.
    lookalikes:
      law: >-
        A pump doses chlorine into a large mixed tank in one surge an hour. Organic matter in the water uses up about
        half of the chlorine present in an hour.
      period: 4
      params: {cycle: 3, peak: 0.5, width: 0.25, flush: 0.01, removal: 0.19}
      noise: 0.18
      causes:
        - text: the pump is fed a chlorine solution of another strength
          lever: source
          pace: gradual
          swings: scaled
          why: Each surge then differs in size, and the store takes time to follow.
        - text: the water's appetite for chlorine changes with its source
          lever: removal
          pace: gradual
          swings: same
          why: Each surge still adds as much, while the amount carried over changes bit by bit.
        - text: the zero point of the chlorine probe is set wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the calibration slope of the chlorine probe is set wrongly
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: lake-phosphorus
    split: train
    setting: the phosphorus in a shallow lake
    unit: µg/l
    freq: MS
    max_length: 384
    mechanism: tank
    params: {cycle: 0.85, peak: 0.55}
    period: 12
    level: 95
    decimals: 0
    noise: 0.88
    input: {name: the nutrient load from the catchment, lever: source, change: 1.5}
    notices: {up: a dredging project, down: a flushing programme}
    causes:
      - title: Sewage diverted
        text: the town's sewage is piped away from the lake for good
        mark: fall
        lever: source
        change: 0.66
        why: A main source of phosphorus is gone.
      - title: Farms intensifying
        text: farms around the lake begin to spread more fertiliser each year
        mark: climb
        lever: source
        change: 2.1
        why: Ever more phosphorus washes in.
      - title: Alum dosing trial
        text: alum is dosed into the inflow until the grant runs out
        mark: dip
        lever: removal
        change: 2.6
        why: Alum binds phosphorus and sinks it while dosing lasts.
      - title: Slurry lagoon collapses
        text: a slurry lagoon collapses, and its contents wash out of the soil ever more slowly
        mark: spike
        lever: source
        change: 2.1
        why: The load is greatest at first and then fades.
    lookalikes:
      law: >-
        Streams wash phosphorus off the fields into the lake, mostly in winter. A canal of clean water renews about
        half of the lake in a year.
      freq: QS
      period: 4
      params: {cycle: 3, peak: 0, width: 0.25, flush: 0.19, removal: 0}
      decimals: 1
      noise: 0.18
      max_length: 256
      causes:
        - text: the farms change how much phosphorus runs off their fields
          lever: source
          pace: gradual
          swings: scaled
          why: Each winter's load then differs in size, and the store takes time to follow.
        - text: the flow of clean water through the canal is changed
          lever: flush
          pace: gradual
          swings: same
          why: Each winter still adds as much, while the amount carried over changes bit by bit.
        - text: the laboratory's blank sample gives a false zero
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the laboratory's standard gives a false calibration slope
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: estuary-salinity
    split: validation
    setting: the salinity in a tidal estuary
    unit: g/kg
    freq: h
    mechanism: tank
    params: {cycle: 0.7, width: 0.25, flush: 0.8, removal: 0}
    period: 12
    level: 14
    decimals: 1
    bounds: [0, 35]
    noise: 0.5
    input: {name: the river's flow, lever: flush, change: 1.42}
    notices: {up: a closure of the upstream dam, down: a release from the upstream dam}
    influences:
      site: in the tidal estuary
      elsewhere: [in the inland lake, in the ship canal]
      aside: the harbour office's mooring fee
      effort: {event: a release of fresh water, sources: sluice gates, each: 12, unit: m³/s, lever: flush, change: 1.8}
      rule: {event: a closure of the feeder weir, gauge: the level of the upstream reservoir, limit: 12, unit: m, lever: flush, change: 0.65}
    causes:
      - title: River flood
        text: a flood comes down the river and slowly recedes
        mark: plunge
        lever: flush
        change: 1.9
        why: Fresh water pushes the salt out, most strongly at first.
      - title: Channel deepened
        text: the bar at the mouth is cut through for shipping
        mark: rise
        lever: source
        change: 1.42
        why: More seawater gets in from then on.
      - title: Reservoir filling
        text: a dam upstream holds back the river until its reservoir is full
        mark: hump
        lever: flush
        change: 0.68
        why: Less fresh water dilutes the sea in the meantime.
      - title: Barnacles on probe
        text: barnacles begin to grow over the probe, which senses less and less salt
        mark: slide
        lever: sensor
        change: 0.54
        why: The readings drift below the truth.
    lookalikes:
      law: >-
        Each tide, every 12 hours, pushes some sea water in through a barrage. The river flushes out about half of the
        salt between one tide and the next.
      freq: 6h
      period: 2
      params: {cycle: 3, peak: 0.5, width: 0.25, flush: 0.38, removal: 0}
      level: 11
      decimals: 2
      noise: 0.18
      causes:
        - text: the barrage's sluices admit a different amount on each tide
          lever: source
          pace: gradual
          swings: scaled
          why: Each tide's load of salt then differs in size, and the store takes time to follow.
        - text: a dam upstream changes how much river water comes down
          lever: flush
          pace: gradual
          swings: same
          why: Each tide still adds as much, while the amount carried over changes bit by bit.
        - text: the salinity probe is zeroed against the wrong sample
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the salinity probe is given the wrong cell constant
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: water-tower
    split: train
    setting: the water held in a village's tower, which is refilled on a timer
    unit: m³
    freq: h
    min_length: 96
    max_length: 1024
    mechanism: stock
    params: {lead: 1}
    period: [4, 12]
    level: 190
    decimals: 0
    noise: 0.85
    input: {name: the level at which the pump cuts out, lever: target, change: 1.3}
    notices: {up: a fire-readiness order, down: a tank inspection, stop: a draining for cleaning}
    causes:
      - title: Float switch raised
        text: the float switch that stops the pump is moved up for good
        mark: rise
        lever: target
        change: 1.32
        why: Each refill goes higher.
      - title: Burst main
        text: a burst main leaks until it is dug up and repaired
        mark: dip
        lever: demand
        change: 2.3
        why: The tower drains much further between refills.
      - title: Switch slipping
        text: the float switch that stops the pump begins to slip down its rod
        mark: slide
        lever: target
        change: 0.64
        why: Each refill stops a little lower than the last.
      - title: Gauge jammed
        text: the level gauge jams until someone frees it
        mark: stuck
        why: A jammed gauge shows one value.

  - name: harbour-level
    split: test
    setting: the water level in a small harbour that sloshes from end to end
    unit: cm
    freq: min
    max_length: 256
    mechanism: oscillator
    period: [4, 20]
    level: 310
    spread: 32
    decimals: 0
    noise: 0.68
    input: {name: the onshore wind, lever: load, change: 1.28}
    notices: {up: a storm surge, down: a spell of offshore wind}
    causes:
      - title: Onshore gale
        text: the wind turns onshore and keeps blowing
        mark: rise
        lever: load
        change: 1.26
        why: It piles water into the harbour.
      - title: Offshore squall
        text: an offshore squall blows for a while, then stops
        mark: dip
        lever: load
        change: 0.72
        why: It pushes water out while it blows.
      - title: Long swell
        text: a train of long waves from a distant storm arrives and passes
        mark: swing
        lever: forcing
        change: 2.3
        why: It drives the sloshing harder.
      - title: Float snagged
        text: the gauge's float snags on weed until it works free
        mark: stuck
        why: A snagged float reports one level.
      - title: Speedboat race
        text: a speedboat race churns up the harbour until it is over
        mark: rough
        lever: noise
        change: 4.5
        why: Wakes from every side toss the float about.

  - name: aeration-ammonia
    split: train
    setting: the ammonia in a treatment works' aeration tank
    unit: mg/l
    freq: h
    max_length: 1024
    mechanism: tank
    params: {flush: 0.2, removal: 0.7}
    level: 3.2
    decimals: 2
    noise: 0.85
    input: {name: the strength of the incoming sewage, lever: source, change: 1.7}
    notices: {up: a delivery of septic waste, down: a trial of extra aeration}
    influences:
      site: in the works' aeration tank
      elsewhere: [in the dairy's waste lagoon, in the campsite's reed bed]
      aside: the budget for fencing
      effort: {event: a delivery of septic waste, sources: tankers, each: 8, unit: m³ an hour, lever: source, change: 1.9}
      rule: {event: a boost of the blowers, gauge: the surplus of biogas power, limit: 60, unit: kW, lever: removal, change: 2.6}
    causes:
      - title: Blower retired
        text: one of the air blowers is shut down for good to save power
        mark: rise
        lever: removal
        change: 0.45
        why: Bacteria need oxygen to remove ammonia.
      - title: Toxic discharge
        text: a solvent spill poisons the bacteria, which then slowly grow back
        mark: spike
        lever: removal
        change: 0.19
        why: Removal is weakest at first and recovers with them.
      - title: New diffusers
        text: finer air diffusers are switched in for good
        mark: fall
        lever: removal
        change: 1.9
        why: Better aeration removes more ammonia from then on.
      - title: Abattoir shut
        text: the abattoir that drains to the works shuts for a holiday
        mark: dip
        lever: source
        change: 0.54
        why: Less ammonia arrives until it reopens.
      - title: Rag on probe
        text: a rag flaps against the probe until it is pulled off
        mark: rough
        lever: noise
        change: 4.5
        why: It makes the readings jump about.
    lookalikes:
      law: >-
        Sewage is pumped into the tank in one batch every three hours. In that time, bacteria consume about half of
        the ammonia present.
      period: 3
      params: {cycle: 3, peak: 0.33, width: 0.25, flush: 0.01, removal: 0.26}
      noise: 0.18
      causes:
        - text: the ammonia content of the incoming sewage changes
          lever: source
          pace: gradual
          swings: scaled
          why: Each batch's load then differs in size, and the store takes time to follow.
        - text: a change in the air supply alters how the bacteria work
          lever: removal
          pace: gradual
          swings: same
          why: Each batch still adds as much, while the amount carried over changes bit by bit.
        - text: the ammonia probe is left with a wrong zero point
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the ammonia probe is left with a wrong scale factor
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.
