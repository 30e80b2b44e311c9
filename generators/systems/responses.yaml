# Inputs that each add to one output, late, lingering and with diminishing returns.
systems:
  - name: advertising-mix
    form: response
    domain: commerce
    split: test
    setting: a retailer's orders and its spending on advertising
    freq: D
    output: orders
    unit: orders a day
    level: 5000
    period: 7
    input: medium
    inputs:
      - {name: television, unit: $100, level: 90}
      - {name: radio, unit: $100, level: 40}
      - {name: search, unit: $100, level: 70}
      - {name: social, unit: $100, level: 55}
      - {name: posters, unit: $100, level: 30}
      - {name: email, unit: $100, level: 20}
      - {name: podcasts, unit: $100, level: 25}
      - {name: leaflets, unit: $100, level: 35}
    limit: the capacity of the warehouse
    hidden: the mood of the market

  - name: lake-nitrate
    form: response
    domain: nature
    split: test
    setting: the nitrate in a lake, and the nitrogen that is released around it
    freq: W
    output: nitrate
    unit: µg/L
    level: 4000
    period: 52
    input: source
    inputs:
      - {name: wheat fields, unit: kg, level: 85}
      - {name: dairy farm, unit: kg, level: 60}
      - {name: sewage works, unit: kg, level: 75}
      - {name: golf course, unit: kg, level: 20}
      - {name: fish farm, unit: kg, level: 35}
      - {name: septic tanks, unit: kg, level: 25}
      - {name: piggery, unit: kg, level: 50}
      - {name: cannery, unit: kg, level: 30}
    limit: the permitted level
    hidden: the wetness of the ground

  - name: helpline-calls
    form: response
    domain: society
    split: test
    setting: the calls to a tax office's helpline, and the letters that it sends out
    freq: D
    output: calls
    unit: calls a day
    level: 6000
    period: 7
    input: mailing
    inputs:
      - {name: reminders, unit: hundred letters, level: 95}
      - {name: penalties, unit: hundred letters, level: 30}
      - {name: refunds, unit: hundred letters, level: 45}
      - {name: assessments, unit: hundred letters, level: 80}
      - {name: audits, unit: hundred letters, level: 20}
      - {name: new codes, unit: hundred letters, level: 60}
      - {name: renewals, unit: hundred letters, level: 50}
      - {name: surveys, unit: hundred letters, level: 25}
    limit: the capacity of the call centre
    hidden: public worry about tax

  - name: biogas-digester
    form: response
    domain: energy
    split: train
    setting: the gas from a digester, and what it is fed
    freq: D
    output: biogas
    unit: m³ a day
    level: 7000
    period: 7
    input: feedstock
    inputs:
      - {name: slurry, unit: t, level: 90}
      - {name: maize silage, unit: t, level: 50}
      - {name: food waste, unit: t, level: 40}
      - {name: whey, unit: t, level: 60}
      - {name: grass, unit: t, level: 35}
      - {name: beet pulp, unit: t, level: 30}
      - {name: spent grain, unit: t, level: 25}
      - {name: poultry litter, unit: t, level: 20}
    limit: the capacity of the engine
    hidden: the vigour of the microbes

  - name: sewer-inflow
    form: response
    domain: water
    split: train
    setting: the inflow to a sewage works, and the pumping in its districts
    freq: h
    output: inflow
    unit: m³/h
    level: 3000
    period: 24
    input: district
    inputs:
      - {name: Northgate, unit: kWh, level: 80}
      - {name: Riverside, unit: kWh, level: 60}
      - {name: Old Town, unit: kWh, level: 45}
      - {name: Hillcrest, unit: kWh, level: 30}
      - {name: Docklands, unit: kWh, level: 70}
      - {name: Parkway, unit: kWh, level: 40}
      - {name: Eastfield, unit: kWh, level: 55}
      - {name: Airport, unit: kWh, level: 25}
    limit: the capacity of the works
    hidden: groundwater that seeps in

  - name: clinic-bookings
    form: response
    domain: health
    split: train
    setting: the bookings for vaccination in a region, and its outreach
    freq: D
    output: bookings
    unit: bookings a day
    level: 4500
    period: 7
    input: campaign
    inputs:
      - {name: text messages, unit: thousands, level: 80}
      - {name: letters, unit: thousands, level: 30}
      - {name: phone calls, unit: hundreds, level: 45}
      - {name: radio spots, unit: spots, level: 35}
      - {name: home visits, unit: visits, level: 60}
      - {name: school talks, unit: talks, level: 20}
      - {name: market stalls, unit: staff hours, level: 50}
      - {name: app alerts, unit: thousands, level: 70}
    limit: the number of appointments
    hidden: concern about the disease

  - name: port-yard
    form: response
    domain: transport
    split: validation
    setting: the lorries at a port's gate, and the cargo that is landed there
    freq: D
    output: lorries
    unit: lorries a day
    level: 3500
    period: 7
    input: cargo
    inputs:
      - {name: containers, unit: hundred t, level: 95}
      - {name: timber, unit: hundred t, level: 40}
      - {name: grain, unit: hundred t, level: 70}
      - {name: steel, unit: hundred t, level: 50}
      - {name: cars, unit: hundred t, level: 25}
      - {name: cement, unit: hundred t, level: 45}
      - {name: fruit, unit: hundred t, level: 30}
      - {name: fertiliser, unit: hundred t, level: 35}
    limit: the capacity of the gate
    hidden: the state of trade
