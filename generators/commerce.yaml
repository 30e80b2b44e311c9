domain: commerce
scenarios:
  - name: pasta-stock
    split: test
    setting: the stock of pasta in a supermarket that reorders on a schedule
    unit: packs
    freq: D
    max_length: 512
    mechanism: stock
    period: [4, 10]
    level: 640
    decimals: 0
    noise: 0.8
    input: {name: the order-up-to level, lever: target, change: 1.33}
    notices: {up: a stock build before a holiday, down: a supplier's shortage, stop: a product recall}
    causes:
      - title: Promotional display
        text: an extra display is kept filled for a while, though sales do not change
        mark: hump
        lever: target
        change: 1.4
        why: Each order tops up a larger stock until the display goes.
      - title: Safety stock raised
        text: head office adopts a policy of holding more in reserve
        mark: rise
        lever: target
        change: 1.36
        why: Every order tops the stock up further.
      - title: Panic buying
        text: a rumour sets off panic buying, which gradually calms down
        mark: plunge
        lever: demand
        change: 3.0
        why: Shelves are stripped at first and refill as the panic fades.
      - title: Shelf space shrinking
        text: the shop begins to hand its pasta shelves to other goods, bit by bit
        mark: slide
        lever: target
        change: 0.62
        why: It orders up to an ever smaller target.
    lookalikes:
      law: >-
        An equal delivery comes every three days. Shoppers buy in proportion to what is on display, and take about
        half of the stock between deliveries.
      setting: the stock of pasta in a supermarket with a standing order
      mechanism: dosing
      period: 3
      params: {half_life: 3, absorption: 5}
      noise: 0.35
      causes:
        - text: the standing order is changed to another number of packs
          lever: dose
          pace: gradual
          swings: scaled
          why: Each delivery then makes a jump of another size, and the stock takes several to follow.
        - text: a change of price alters what share of the display is sold
          lever: clearance
          pace: gradual
          swings: same
          why: Each delivery still makes the same jump, while the stock left over changes from one to the next.
        - text: the fixed allowance for stock in the back is entered wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong fixed correction shifts every count by the same amount at once.
        - text: the stock system assumes a wrong number of packs in a case
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: pharmacy-stock
    split: train
    setting: the stock of inhalers at a wholesaler with weekly deliveries
    unit: inhalers
    freq: D
    min_length: 96
    max_length: 512
    mechanism: stock
    period: 7
    level: 1100
    decimals: 0
    noise: 1.1
    input: {name: the order-up-to level, lever: target, change: 1.27}
    notices: {up: a stockpiling order, down: a factory shutdown, stop: a recall}
    causes:
      - title: Lean inventory
        text: the wholesaler changes for good to a just-in-time policy
        mark: fall
        lever: target
        change: 0.78
        why: It orders up to a smaller target.
      - title: Border stockpile
        text: extra stock is held until a customs dispute is settled
        mark: hump
        lever: target
        change: 1.33
        why: The target is higher in the meantime.
      - title: Factory rationing
        text: the factory rations its customers until a production line is repaired
        mark: dip
        lever: supply
        change: 0.62
        why: Only part of each order arrives in the meantime.
      - title: Stock system frozen
        text: the stock system stops updating until it is patched
        mark: stuck
        why: It shows the same count every day.

  - name: petrol-station-tank
    split: train
    setting: the fuel in a filling station's tank, which a tanker refills on a schedule
    unit: hectolitres
    freq: 12h
    min_length: 96
    max_length: 512
    mechanism: stock
    period: [4, 10]
    level: 210
    decimals: 0
    noise: 1.1
    input: {name: the level that the tanker fills to, lever: target, change: 1.28}
    notices: {up: a stock build before a holiday, down: a tanker drivers' strike, stop: a tank cleaning}
    causes:
      - title: Rival station shut
        text: the rival station across the road is shut for a refit
        mark: dip
        lever: demand
        change: 1.9
        why: More fuel is sold between deliveries until it reopens.
      - title: Second tank linked
        text: a second tank is linked to the first and filled with it
        mark: rise
        lever: target
        change: 1.3
        why: Each delivery tops up a larger store.
      - title: Water under float
        text: water begins to seep in and lift the gauge's float, more each day
        mark: climb
        lever: sensor
        change: 1.8
        why: The gauge shows ever more fuel than there is.
      - title: Credit limit cut
        text: the supplier cuts the station's credit for good, so it keeps less fuel
        mark: fall
        lever: target
        change: 0.78
        why: Each delivery fills the tank less far.

  - name: cafe-customers
    split: test
    setting: the number of customers served by a station café
    unit: customers
    freq: D
    max_length: 512
    mechanism: demand
    params: {cycle: -0.5, peak: 0.8, width: 0.12, count: 430}
    period: 7
    level: 430
    decimals: 0
    noise: 1.1
    input: {name: the price of a coffee, lever: price, change: 1.44}
    notices: {up: a two-for-one offer, down: a rail strike, stop: a refurbishment}
    influences:
      site: at the station café
      elsewhere: [at the airport café, at the hospital café]
      aside: the price of dishwasher tablets
      effort: {event: a leafleting drive, sources: promoters, each: 200, unit: leaflets a day, lever: customers, change: 1.7}
      rule: {event: a closure of the riverside footpath, gauge: the river level, limit: 2.0, unit: m, lever: customers, change: 0.65}
    causes:
      - title: Rival opens
        text: a coffee chain opens on the same platform
        mark: fall
        lever: customers
        change: 0.69
        why: It takes a share of the customers from then on.
      - title: Viral review
        text: a review goes viral, and the attention wears off
        mark: spike
        lever: customers
        change: 1.9
        why: The curious come at once, then fewer and fewer.
      - title: Line closed
        text: one of the station's lines is closed for engineering work
        mark: dip
        lever: customers
        change: 0.67
        why: Fewer passengers pass by until it reopens.
      - title: Office block opens
        text: a large office block opens beside the station
        mark: rise
        lever: customers
        change: 1.45
        why: More commuters pass by from then on.
      - title: Holiday travel
        text: weekend trippers take the place of holidaying commuters for a while
        mark: damped
        lever: cycle
        change: 0.15
        why: Weekends look like weekdays.

  - name: ice-cream-sales
    split: train
    setting: the ice cream sold by a regional dairy
    unit: tonnes
    freq: MS
    max_length: 384
    mechanism: demand
    params: {cycle: 0.9, peak: 0.52, width: 0.15, second: 0.25, second_peak: 0.93}
    period: 12
    level: 130
    decimals: 0
    noise: 1.8
    input: {name: the selling price, lever: price, change: 1.44}
    notices: {up: a supermarket promotion, down: a cream shortage, stop: a factory rebuild}
    causes:
      - title: Supermarket contract
        text: a supermarket chain starts to stock the brand for good
        mark: rise
        lever: customers
        change: 1.45
        why: It reaches many more shoppers from then on.
      - title: Listeria scare
        text: a listeria scare hits the brand, and trust slowly returns
        mark: plunge
        lever: customers
        change: 0.52
        why: Shoppers shun it most at first.
      - title: Southern exports
        text: part of the output goes to the other hemisphere for some years
        mark: damped
        lever: cycle
        change: 0.15
        why: Their summer fills in the dairy's winter.
      - title: Sugar tax escalator
        text: a sugar tax comes in and is raised a little every year
        mark: slide
        lever: price
        change: 1.9
        why: Shoppers buy less and less as the price goes up.

  - name: meal-kit-subscribers
    split: train
    setting: the number of subscribers to a meal-kit service
    unit: subscribers
    freq: W
    min_length: 128
    max_length: 384
    mechanism: adoption
    params: {advertising: 0.045, referral: 0.16, churn: 0.15}
    level: 1900
    decimals: 0
    noise: 2.3
    input: {name: the advertising budget, lever: advertising, change: 2.5}
    notices: {up: a television campaign, down: a pause in marketing}
    influences:
      site: for the meal-kit service
      elsewhere: [for the flower-box service, for the pet-food service]
      aside: the rent of the head office
      effort: {event: a television campaign, sources: channels, each: 20, unit: adverts a week, lever: advertising, change: 3.0}
      rule: {event: a delivery surcharge, gauge: the price of diesel, limit: 180, unit: cents a litre, lever: churn, change: 1.6}
    causes:
      - title: Second city
        text: deliveries are extended to a second city
        mark: rise
        lever: market
        change: 1.21
        why: Many more households can subscribe.
      - title: Portions shrink
        text: portions are made smaller for good, at the same price
        mark: fall
        lever: churn
        change: 1.4
        why: Subscribers cancel sooner from then on.
      - title: Referral bonus
        text: a bonus for recruiting friends is offered for a limited time
        mark: hump
        lever: referral
        change: 1.9
        why: Word of mouth wins more people while it lasts.
      - title: Marketing frozen
        text: advertising is frozen until new funding arrives
        mark: dip
        lever: advertising
        change: 0.37
        why: Those who leave are not replaced in the meantime.
    lookalikes:
      law: >-
        People sign up mostly during a promotion that runs every fourth week, and stay for about six weeks on average.
      mechanism: occupancy
      period: 4
      params: {cycle: 3, peak: 0, width: 0.25, stay: 5.9, count: 1900}
      noise: 0.5
      causes:
        - text: the promotions reach an audience of a different size
          lever: arrivals
          pace: gradual
          swings: scaled
          why: Each promotion's intake then has another size, and the total takes time to follow.
        - text: a change of recipes alters how long subscribers stay
          lever: stay
          pace: gradual
          swings: same
          why: Each promotion's intake is as large as before, while the number who remain changes bit by bit.
        - text: the fixed deduction for staff accounts is entered wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong fixed correction shifts every count by the same amount at once.
        - text: one region's count is grossed up with a wrong multiplier
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: gym-members
    split: validation
    setting: the number of members of a pay-monthly gym
    unit: members
    freq: MS
    min_length: 128
    max_length: 256
    mechanism: adoption
    params: {cycle: 0.18, peak: 0.04, width: 0.12, advertising: 0.05, referral: 0.15, churn: 0.15}
    period: 12
    level: 1300
    decimals: 0
    noise: 1.1
    input: {name: the advertising budget, lever: advertising, change: 2.4}
    notices: {up: a joining offer, down: a closure of the pool}
    causes:
      - title: Equipment ageing
        text: the owners stop replacing equipment, and it begins to wear out
        mark: slide
        lever: churn
        change: 1.8
        why: Members give up at a growing rate.
      - title: Flats built
        text: a large estate of flats opens next door
        mark: rise
        lever: market
        change: 1.22
        why: More people live within reach from then on.
      - title: Footbridge closed
        text: the footbridge from half of the town is closed until it is rebuilt
        mark: dip
        lever: market
        change: 0.8
        why: Fewer people can get there in the meantime.
      - title: Records missing
        text: the membership records for one owner's time are lost
        mark: gap
        why: No counts exist for that stretch.
    lookalikes:
      law: >-
        People join mostly at the start of the year, and stay for about a year and a half on average.
      only: up
      mechanism: occupancy
      freq: QS
      period: 4
      params: {cycle: 3, peak: 0, width: 0.25, stay: 5.9, count: 1300}
      noise: 0.4
      max_length: 192
      causes:
        - text: the gym's advertising draws a different number of recruits
          lever: arrivals
          pace: gradual
          swings: scaled
          why: Each year's intake then has another size, and the total takes time to follow.
        - text: the state of the equipment changes how long members stay
          lever: stay
          pace: gradual
          swings: same
          why: Each year's intake is as large as before, while the number who remain changes bit by bit.
        - text: a company's fixed block of passes is reclassified in the count
          lever: offset
          pace: sudden
          swings: same
          why: A fixed block changes the total at once, and has no cycle.
        - text: the count is worked out from the takings with a wrong fee
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: freezer-cabinet
    split: train
    setting: the temperature in a supermarket's freezer cabinet, which defrosts on a timer
    unit: °C
    freq: h
    max_length: 1024
    mechanism: chiller
    period: [4, 12]
    level: -20
    spread: 2.8
    decimals: 1
    noise: 1.1
    input: {name: the thermostat setting, lever: setting, change: 1.4}
    notices: {up: a restocking with the doors open, down: a deep-freeze run}
    causes:
      - title: Doors fitted
        text: glass doors are fitted to the open cabinet
        mark: fall
        lever: leak
        change: 0.5
        why: Less warm air gets in from then on.
      - title: Air conditioning fails
        text: the shop's air conditioning is broken until an engineer comes
        mark: hump
        lever: leak
        change: 1.8
        why: More heat leaks in from the warm shop in the meantime.
      - title: Condenser clogging
        text: fluff begins to clog the condenser
        mark: climb
        lever: cooling
        change: 0.41
        why: The unit removes heat less and less well.
      - title: Loose probe wire
        text: the probe's wire works loose, and is later tightened
        mark: rough
        lever: noise
        change: 4.5
        why: A bad contact makes the readings jump about.

  - name: helpline-wait
    split: test
    setting: the mean time on hold at a retailer's call centre
    unit: seconds
    freq: D
    max_length: 512
    mechanism: queue
    level: 210
    decimals: 0
    noise: 0.85
    input: {name: the number of calls, lever: arrivals, change: 1.27}
    notices: {up: a billing run, down: a loan of extra agents}
    influences:
      site: at the retailer's call centre
      elsewhere: [at the insurer's call centre, at the airline's call centre]
      aside: the canteen's budget
      effort: {event: a mailing of payment reminders, sources: mailing houses, each: 400, unit: letters a day, lever: arrivals, change: 1.3}
      rule: {event: a loan of agents from the back office, gauge: the back office's spare time, limit: 30, unit: hours a day, lever: service, change: 1.3}
    causes:
      - title: Billing error
        text: wrong bills go out to every customer, and the complaints slowly die down
        mark: spike
        lever: arrivals
        change: 1.36
        why: Most people ring straight away.
      - title: Online returns
        text: customers get a way to arrange returns online
        mark: fall
        lever: arrivals
        change: 0.69
        why: Fewer need to ring from then on.
      - title: Agency staff
        text: agency staff are hired on a short contract
        mark: dip
        lever: service
        change: 1.25
        why: Calls are answered faster until they leave.
      - title: Staff in training
        text: a third of the agents are away on a course
        mark: hump
        lever: service
        change: 0.84
        why: Fewer agents take the same calls until they return.

  - name: egg-price
    split: train
    setting: the wholesale price of a dozen eggs
    unit: cents
    freq: W
    max_length: 384
    mechanism: market
    level: 185
    decimals: 0
    noise: 1.4
    input: {name: the cost of feed, lever: cost, change: 1.7}
    notices: {up: a holiday baking rush, down: a clearance of cold stores}
    influences:
      site: in the wholesale egg market
      elsewhere: [in the wholesale pear market, in the wholesale leek market]
      aside: the fee for a parking permit
      effort: {event: a sale of chilled stock, sources: cold stores, each: 400, unit: crates a week, lever: supply, change: 1.4}
      rule: {event: a halt to collections from farms, gauge: the depth of snow on farm roads, limit: 50, unit: cm, lever: supply, change: 0.75}
    causes:
      - title: Bird flu cull
        text: millions of hens are culled for bird flu, and flocks are slowly rebuilt
        mark: spike
        lever: supply
        change: 0.64
        why: Eggs are scarcest at first.
      - title: Cages banned
        text: a ban on cages comes into force
        mark: rise
        lever: cost
        change: 1.7
        why: Eggs cost more to produce from then on.
      - title: Restaurants closed
        text: restaurants and canteens are closed by order, and later reopened
        mark: dip
        lever: demand
        change: 0.75
        why: Fewer eggs are wanted in the meantime.
      - title: New farms
        text: large new farms begin to open, one after another
        mark: slide
        lever: supply
        change: 1.6
        why: Supply keeps growing.
