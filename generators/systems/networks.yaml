# Parts that pass their ups and downs on. Tiers run from upstream to downstream.
systems:
  - name: web-shop-services
    form: network
    domain: computing
    split: test
    setting: the response times of the services behind a web shop
    freq: min
    unit: ms
    level: 200
    part: service
    spread: A slow service slows the services that call it.
    tiers:
      - [database, disk array, object store, DNS, message broker]
      - [inventory, accounts, catalogue, ledger, search index]
      - [cart, pricing, login, recommender, payments]
      - [storefront, checkout, mobile API, partner API, admin portal]
    faults: {lasting: bad release, growing: memory leak, passing: failover}
    job: a scheduled job
    hidden: the load on the machines that they share

  - name: river-gauges
    form: network
    domain: water
    split: test
    setting: the water levels at the gauges of a river basin
    freq: h
    unit: cm
    level: 180
    part: gauge
    spread: High water at a gauge raises the gauges that it flows to.
    tiers:
      - [Moor Spring, Tarn Head, Crag Beck, Fell Source, Peat Rill]
      - [Upper Ford, Mill Brook, Hill Farm, High Weir, Gorge]
      - [Market Bridge, Abbey Lock, Confluence, Meadow, Old Ferry]
      - [Estuary, Harbour, Salt Marsh, Tidal Barrier, Docks]
    faults: {lasting: new outfall, growing: weed growth, passing: debris jam}
    job: a timed sluice release
    hidden: rain over the whole basin

  - name: motorway-queues
    form: network
    domain: transport
    split: test
    setting: the number of vehicles on sections of the roads into a city
    freq: 2min
    unit: vehicles
    level: 150
    part: section
    spread: Traffic on a section goes on to the sections that it feeds.
    tiers:
      - [Airport Spur, Farm Lane, Coast Road, Hill Pass, County Line]
      - [Outer Ring, North Bypass, Toll Plaza, Retail Park, Suburb Link]
      - [Inner Ring, River Tunnel, Flyover, Stadium Way, Rail Bridge]
      - [High Street, Town Hall, Station Square, Old Market, Cathedral]
    faults: {lasting: lane closure, growing: diversion, passing: breakdown}
    job: a level crossing that closes
    hidden: the weather

  - name: bottling-plant
    form: network
    domain: industry
    split: train
    setting: the backlog at the stations of a bottling plant
    freq: min
    unit: crates
    level: 120
    part: station
    spread: A surge of work at a station is passed to the stations after it.
    tiers:
      - [goods in, depalletiser, syrup room, water plant, returns bay]
      - [washer, mixer, carbonator, blow moulder, rinser]
      - [filler, capper, labeller, pasteuriser, inspector]
      - [packer, wrapper, palletiser, warehouse, dispatch]
    faults: {lasting: broken head, growing: worn belt, passing: jam}
    job: a cleaning stop
    hidden: the air pressure that all the machines share

  - name: hospital-flow
    form: network
    domain: health
    split: train
    setting: the workload of the departments of a large hospital
    freq: h
    unit: open tasks
    level: 110
    part: department
    spread: A rush in a department reaches the departments that it sends patients to.
    tiers:
      - [ambulance bay, walk-in, GP referrals, outpatients, helpline]
      - [triage, radiology, pathology, acute unit, day clinic]
      - [theatres, cardiology, intensive care, stroke unit, orthopaedics]
      - [recovery, rehabilitation, pharmacy, discharge lounge, home care]
    faults: {lasting: lost post, growing: staff sickness, passing: IT outage}
    job: a handover between shifts
    hidden: the number of porters on duty

  - name: grain-prices
    form: network
    domain: finance
    split: train
    setting: price indices along the supply chain of food
    freq: W
    unit: index points
    level: 160
    part: product
    spread: A dearer product raises the prices of the products that are made from it.
    tiers:
      - [crude oil, natural gas, potash, seed, farmland rent]
      - [wheat, maize, soybeans, barley, sugar beet]
      - [flour, animal feed, malt, cooking oil, syrup]
      - [bread, eggs, beer, biscuits, chicken]
    faults: {lasting: new tariff, growing: shrinking supply, passing: strike}
    job: a regular auction
    hidden: the exchange rate

  - name: pollen-stations
    form: network
    domain: nature
    split: validation
    setting: the pollen counts at stations along a prevailing wind
    freq: h
    unit: grains/m³
    level: 220
    part: station
    spread: Pollen at a station is blown on to stations downwind.
    tiers:
      - [Birch Wood, Hay Meadow, Heath, Orchard, Pine Ridge]
      - [Forest Edge, Village, Golf Course, Reservoir, Farm Track]
      - [Suburb, Ring Road, Allotments, Cemetery, Campus]
      - [City Centre, Rooftop, Quayside, Pier, Lighthouse]
    faults: {lasting: felled shelterbelt, growing: local flowering, passing: mowing}
    job: a street sweeper's round
    hidden: the humidity
