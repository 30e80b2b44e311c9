# Stores that a device holds away from their surroundings.
systems:
  - name: school-heating
    form: zones
    domain: buildings
    split: test
    setting: the heating of a school's rooms in winter
    freq: h
    unit: °C
    quantity: temperature
    level: 21
    zone: room
    zones: [library, gym, canteen, laboratory, studio, office, hall, workshop, nursery]
    device: heater
    surroundings: outdoors
    surroundings_level: 5
    side: {name: lighting, unit: "%", level: 50}
    causes: {exchange: open window, device: weak heater, side: new lamps, steady: cold floor}
    hidden: how often the front doors are open

  - name: cold-stores
    form: zones
    domain: commerce
    split: test
    setting: the cooling of a wholesaler's cold stores
    freq: h
    unit: °C
    quantity: temperature
    level: 9
    zone: store
    zones: [dairy, fruit, flowers, salad, cheese, drinks, eggs, potatoes, juice]
    device: chiller
    surroundings: yard
    surroundings_level: 26
    side: {name: brine loop, unit: L/min, level: 40}
    causes: {exchange: torn seal, device: iced coil, side: blocked brine, steady: lamp left on}
    hidden: the traffic of fork-lift trucks

  - name: fish-farm-oxygen
    form: zones
    domain: farming
    split: test
    setting: the dissolved oxygen in the tanks of a fish farm
    freq: h
    unit: "% saturation"
    quantity: oxygen level
    level: 95
    zone: tank
    zones: [fry, parr, smolts, broodstock, trout, char, quarantine, grow-out, harvest]
    device: injector
    surroundings: inlet
    surroundings_level: 55
    side: {name: oxygen cone, unit: L/min, level: 30}
    causes: {exchange: faster flushing, device: clogged diffuser, side: cone bypassed, steady: more fish}
    hidden: how restless the fish are

  - name: glasshouse-co2
    form: zones
    domain: farming
    split: train
    setting: the carbon dioxide in the bays of a glasshouse
    freq: h
    unit: ppm
    quantity: concentration
    level: 800
    zone: bay
    zones: [tomatoes, peppers, cucumbers, roses, lettuce, basil, orchids, seedlings, aubergines]
    device: doser
    surroundings: corridor
    surroundings_level: 520
    side: {name: flue gas, unit: m³/h, level: 60}
    causes: {exchange: stuck vent, device: blocked nozzle, side: split duct, steady: denser crop}
    hidden: the sunshine

  - name: plating-baths
    form: zones
    domain: industry
    split: train
    setting: the heating of the baths of a plating line
    freq: 5min
    unit: °C
    quantity: temperature
    level: 55
    zone: bath
    zones: [degrease, etch, nickel, copper, chrome, zinc, rinse, sealing, dye]
    device: element
    surroundings: shop air
    surroundings_level: 22
    side: {name: steam jacket, unit: kg/h, level: 80}
    causes: {exchange: lid left off, device: scaled element, side: failed trap, steady: cold top-up}
    hidden: the mass of the parts going through

  - name: server-halls
    form: zones
    domain: computing
    split: train
    setting: the cooling of the cold aisles of a data centre
    freq: 5min
    unit: °C
    quantity: temperature
    level: 21
    zone: aisle
    zones: [storage, compute, network, backup, training, staging, archive, edge, billing]
    device: cooler
    surroundings: hot return
    surroundings_level: 38
    side: {name: economiser, unit: "%", level: 50}
    causes: {exchange: missing panel, device: dirty filter, side: shut damper, steady: added rack}
    hidden: the load on the servers

  - name: museum-humidity
    form: zones
    domain: society
    split: validation
    setting: the humidity in the galleries of a museum in winter
    freq: h
    unit: "% RH"
    quantity: humidity
    level: 52
    zone: gallery
    zones: [textiles, paintings, manuscripts, furniture, instruments, maps, costumes, icons, prints]
    device: humidifier
    surroundings: foyer
    surroundings_level: 28
    side: {name: central spray, unit: L/h, level: 20}
    causes: {exchange: propped door, device: furred wick, side: closed grille, steady: drying plaster}
    hidden: the number of visitors
