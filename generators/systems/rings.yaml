# One supply, a ring of mains, and a user at each junction.
systems:
  - name: water-ring-main
    form: ring
    domain: water
    split: test
    setting: the flow meters of a town's ring main
    freq: h
    unit: m³/h
    level: 70
    period: 24
    supply: waterworks
    main: main
    users: [hospital, brewery, laundry, school, estate, dairy, barracks, baths, hotel, paper mill]

  - name: campus-power-ring
    form: ring
    domain: energy
    split: test
    setting: the power meters of a campus ring network
    freq: 30min
    unit: kW
    level: 80
    period: 48
    supply: substation
    main: cable
    users: [library, chemistry, canteen, gym, halls, workshop, data centre, theatre, clinic, greenhouses]

  - name: factory-air-ring
    form: ring
    domain: industry
    split: test
    setting: the flow meters of a factory's compressed-air ring
    freq: 15min
    unit: L/s
    level: 60
    period: 32
    supply: compressor
    main: pipe
    users: [paint shop, presses, assembly, packing, welding, tool room, blasting, robots, test bay, moulding]

  - name: irrigation-loop
    form: ring
    domain: farming
    split: train
    setting: the flow meters of a farm's irrigation loop
    freq: h
    unit: L/min
    level: 90
    period: 24
    supply: borehole
    main: line
    users: [orchard, vineyard, potatoes, nursery, pasture, maize, onions, polytunnels, lawns, stockyard]

  - name: district-steam
    form: ring
    domain: buildings
    split: train
    setting: the steam meters of a hospital's heating ring
    freq: h
    unit: kg/h
    level: 100
    period: 24
    supply: boiler house
    main: header
    users: [kitchens, sterilisers, east wing, west wing, maternity, pool, laboratories, offices, linen room, chapel]

  - name: metro-fibre-ring
    form: ring
    domain: computing
    split: train
    setting: the traffic counters of a city's fibre ring
    freq: h
    unit: Gbit/s
    level: 50
    period: 24
    supply: exchange
    main: span
    users: [university, bank, studios, airport, council, towers, science park, arena, old town, port]

  - name: town-gas-ring
    form: ring
    domain: energy
    split: validation
    setting: the gas meters of an industrial estate's ring main
    freq: h
    unit: m³/h
    level: 75
    period: 24
    supply: city gate
    main: section
    users: [bakery, foundry, kiln, glassworks, maltings, dye works, cannery, asphalt plant, roastery, forge]
