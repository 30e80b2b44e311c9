domain: finance
scenarios:
  - name: share-volatility
    split: test
    setting: the realised volatility of a drug company's shares
    unit: '% a year'
    freq: D
    min_length: 64
    mechanism: volatility
    level: 32
    decimals: 1
    noise: 0.5
    input: {name: the flow of news, lever: news, change: 1.8}
    notices: {up: a run of trial results, down: a holiday lull, stop: a suspension of trading}
    causes:
      - title: Shock trial failure
        text: the company's main drug fails a trial without warning, and the market slowly digests it
        mark: spike
        lever: news
        change: 2.8
        why: Uncertainty is greatest at first and then fades.
      - title: Joins main index
        text: the shares join a major index, which brings many more traders for good
        mark: fall
        lever: depth
        change: 3.2
        why: A deeper market moves less on each order.
      - title: Patent trial
        text: a patent case is fought in court until a settlement ends it
        mark: hump
        lever: news
        change: 1.9
        why: Each day in court brings news, until the settlement.
      - title: Takeover bid pending
        text: a cash takeover bid pins the price until the deal is called off
        mark: dip
        lever: news
        change: 0.53
        why: Other news hardly matters while the bid stands.

  - name: currency-range
    split: train
    setting: the daily trading range of a small country's currency
    unit: basis points
    freq: D
    min_length: 64
    max_length: 1024
    mechanism: volatility
    level: 68
    decimals: 1
    noise: 1.1
    input: {name: the flow of economic news, lever: news, change: 1.7}
    notices:
      up: an election campaign
      down: a period of central bank intervention
      stop: a closure of the market
    causes:
      - title: Peg abandoned
        text: the central bank gives up managing the exchange rate
        mark: rise
        lever: news
        change: 1.7
        why: The rate responds to all news from then on.
      - title: Central bank intervenes
        text: the central bank stands ready to buy and sell for a while, then withdraws
        mark: dip
        lever: depth
        change: 3.0
        why: It absorbs large orders while it is there.
      - title: Dealers withdrawing
        text: banks begin to stop dealing in the currency, one after another
        mark: climb
        lever: depth
        change: 0.16
        why: An ever thinner market moves more on each order.
      - title: Feed interrupted
        text: the price feed is cut off until a contract is renewed
        mark: gap
        why: No prices are recorded.

  - name: crypto-volatility
    split: test
    setting: the realised volatility of a cryptocurrency
    unit: basis points
    freq: 15min
    min_length: 64
    mechanism: volatility
    level: 45
    decimals: 1
    noise: 0.5
    input: {name: the flow of news, lever: news, change: 1.8}
    notices: {up: a regulator's hearing, down: a holiday lull, stop: a trading halt}
    causes:
      - title: Exchange hacked
        text: word of a hack breaks, and the alarm slowly subsides
        mark: spike
        lever: news
        change: 2.8
        why: Trading is wildest at first.
      - title: Market maker offline
        text: the largest market maker is offline until its systems are restored
        mark: hump
        lever: depth
        change: 0.28
        why: Orders move a thin market further in the meantime.
      - title: Large exchange lists
        text: a much larger exchange lists the coin
        mark: fall
        lever: depth
        change: 3.2
        why: A deeper market moves less from then on.
      - title: Stale feed
        text: the data feed repeats its last value until it is reconnected
        mark: stuck
        why: A stale feed shows one number.

  - name: bond-volatility
    split: train
    setting: the volatility of a government bond's yield
    unit: basis points
    freq: W
    min_length: 64
    max_length: 384
    mechanism: volatility
    level: 14
    decimals: 1
    noise: 0.85
    input: {name: the flow of fiscal news, lever: news, change: 1.7}
    notices: {up: a budget debate, down: a bond-buying programme}
    causes:
      - title: Yield targeting
        text: the central bank defends a target yield for a while, then stops
        mark: dip
        lever: depth
        change: 3.0
        why: Its standing offer absorbs shocks while it lasts.
      - title: Hung parliament
        text: the country has no government until a coalition is agreed
        mark: hump
        lever: news
        change: 1.7
        why: Every rumour moves the market in the meantime.
      - title: Foreign investors arriving
        text: foreign funds begin to enter the market, more each month
        mark: slide
        lever: depth
        change: 6.1
        why: An ever deeper market moves less.
      - title: Dropped from index
        text: the bonds are dropped from a world index, and many traders leave for good
        mark: rise
        lever: depth
        change: 0.37
        why: A thinner market moves more from then on.

  - name: copper-price
    split: train
    setting: the price of copper
    unit: cents a pound
    freq: MS
    max_length: 384
    mechanism: market
    level: 310
    decimals: 0
    noise: 1.4
    input: {name: the demand from industry, lever: demand, change: 1.29}
    notices: {up: a miners' strike, down: a sale from state reserves}
    causes:
      - title: World recession
        text: a world recession sets in, and later ends
        mark: dip
        lever: demand
        change: 0.75
        why: Factories need less copper while it lasts.
      - title: Electrification
        text: cars and heating begin to go electric, more every year
        mark: climb
        lever: demand
        change: 1.6
        why: Demand keeps growing.
      - title: Giant mine opens
        text: a giant new mine reaches full output
        mark: fall
        lever: supply
        change: 1.29
        why: There is more copper on the market from then on.
      - title: Earthquake hits mines
        text: an earthquake wrecks the largest mines, which reopen bit by bit
        mark: spike
        lever: supply
        change: 0.64
        why: Copper is scarcest at first.

  - name: wheat-price
    split: train
    setting: the price of wheat at a country market
    unit: $/tonne
    freq: MS
    max_length: 384
    mechanism: market
    params: {cycle: 0.4, peak: 0.62, width: 0.13}
    period: 12
    level: 240
    decimals: 0
    noise: 0.8
    input: {name: the cost of fertiliser, lever: cost, change: 1.8}
    notices: {up: an export drive, down: a release of reserves}
    causes:
      - title: Port blockade
        text: the ports that bring in grain are blockaded until a truce
        mark: hump
        lever: supply
        change: 0.72
        why: Grain is scarce in the meantime.
      - title: Import duty scrapped
        text: the duty on imported grain is abolished
        mark: fall
        lever: supply
        change: 1.34
        why: More grain reaches the market from then on.
      - title: Grain board stores
        text: a grain board spends some years buying at harvest and selling in the lean months
        mark: damped
        lever: cycle
        change: 0.15
        why: Storage evens out supply over the year.
      - title: Ethanol plant opens
        text: a large plant that turns wheat into fuel opens nearby
        mark: rise
        lever: demand
        change: 1.34
        why: There is more demand from then on.

  - name: office-rents
    split: validation
    setting: the rent for office space in a city centre
    unit: € per m² a year
    freq: QS
    max_length: 160
    mechanism: market
    level: 380
    decimals: 0
    noise: 1.4
    input: {name: the demand for offices, lever: demand, change: 1.29}
    notices: {up: a world fair, down: a tax holiday in a rival city}
    causes:
      - title: Capital moves
        text: the government moves to a new capital city
        mark: fall
        lever: demand
        change: 0.78
        why: Less space is wanted from then on.
      - title: Ministries rehoused
        text: the ministries rent offices until their own are rebuilt
        mark: hump
        lever: demand
        change: 1.33
        why: They compete for space in the meantime.
      - title: Offices converted
        text: offices begin to be turned into flats, more every year
        mark: climb
        lever: supply
        change: 0.64
        why: Space gets ever scarcer.
      - title: Banking crash
        text: a banking crash empties many offices, and firms slowly return
        mark: plunge
        lever: demand
        change: 0.64
        why: Demand is weakest at first.

  - name: futures-trades
    split: train
    setting: the number of trades in an oil futures contract
    unit: trades
    freq: 10s
    hours: [9, 10]
    min_length: 64
    max_length: 2048
    mechanism: cascade
    params: {branching: 0.55, count: 160}
    level: 160
    decimals: 0
    noise: 0.8
    input: {name: the flow of outside orders, lever: background, change: 1.9}
    notices: {up: an inventory report, down: a lunchtime lull, stop: a trading halt}
    causes:
      - title: Surprise headline
        text: a surprise headline crosses the wires, and traders gradually finish reacting
        mark: spike
        lever: background
        change: 3.1
        why: Orders flood in at first and then ease.
      - title: Algorithms paused
        text: the fast trading firms pause their algorithms, then restart them
        mark: dip
        lever: branching
        change: 0.18
        why: Trades set off fewer follow-on trades in the meantime.
      - title: New York opens
        text: traders in a second financial centre start their day
        mark: rise
        lever: background
        change: 1.9
        why: More orders arrive for the rest of the session.
      - title: Gateway throttled
        text: the exchange starts to enforce a fixed limit on trades per interval
        mark: clipped
        why: The count cannot pass the limit.
    lookalikes:
      law: >-
        Investors' orders come mostly at the top of each minute. The other three quarters of all trades are made by
        algorithms, some 20 seconds after the trade that they react to.
      only: up
      period: 6
      params: {cycle: 2.4, peak: 0, width: 0.25, branching: 0.75, memory: 0.42, count: 4000}
      level: 600
      noise: 0.07
      causes:
        - text: the number of orders that investors send in changes
          lever: background
          pace: gradual
          swings: scaled
          why: The cycle comes from the investors' orders, so it changes with them, and the chains that follow take time to catch up.
        - text: the chance that an algorithm reacts to a trade changes
          lever: branching
          pace: gradual
          swings: same
          why: The cycle comes from the investors' orders, which are as before, while the chains that follow change link by link.
        - text: a steady stream of hidden trades is reclassified in the count
          lever: offset
          pace: sudden
          swings: same
          why: A steady stream changes the total at once, and has no cycle.
        - text: the share of the trades that the data feed carries changes
          lever: sensor
          pace: sudden
          swings: scaled
          why: Another share of every count is recorded at once, swings included.

  - name: cash-machine
    split: test
    setting: the cash in a cash machine that is refilled on a schedule
    unit: thousand €
    freq: D
    max_length: 512
    mechanism: stock
    period: [4, 14]
    level: 58
    decimals: 1
    noise: 0.85
    input: {name: the amount that it is filled to, lever: target, change: 1.28}
    notices: {up: a holiday top-up, down: a cash couriers' strike, stop: a replacement of the machine}
    causes:
      - title: Funfair in town
        text: a cash-only funfair sets up nearby, then moves on
        mark: dip
        lever: demand
        change: 1.9
        why: More is withdrawn between refills while it is there.
      - title: Insurance limit
        text: the insurer sets a stricter limit on what the machine may hold
        mark: fall
        lever: target
        change: 0.78
        why: Each refill stops at a smaller sum.
      - title: Holiday loading
        text: the bank loads extra cassettes for the tourist season, though no more is withdrawn
        mark: hump
        lever: target
        change: 1.34
        why: The machine is filled further until the season ends.
      - title: Modem fails
        text: the machine's modem is dead until it is replaced
        mark: gap
        why: No balances are reported.

  - name: card-fraud-reports
    split: train
    setting: the number of fraudulent card payments reported to a bank
    unit: payments
    freq: D
    min_length: 64
    max_length: 512
    mechanism: cascade
    params: {cycle: 0.95, peak: 0.68, width: 0.14, count: 190}
    period: 7
    level: 190
    decimals: 0
    noise: 0.8
    input: {name: the number of stolen cards in use, lever: background, change: 1.9}
    notices: {up: a shopping festival, down: a trial of stricter checks}
    causes:
      - title: Instant blocking
        text: a permanent rule blocks cards at the first suspect payment
        mark: fall
        lever: branching
        change: 0.15
        why: Each fraud leads to fewer repeat frauds.
      - title: Retailer breached
        text: a retailer's card file is stolen, and the cards are gradually cancelled
        mark: spike
        lever: background
        change: 3.1
        why: Most stolen cards work at first, and fewer later.
      - title: Contactless limit raised
        text: the limit on payments without a PIN is raised
        mark: rise
        lever: background
        change: 1.9
        why: More stolen cards can be used from then on.
      - title: Gang in custody
        text: the main gang is held in custody, then freed on bail
        mark: dip
        lever: background
        change: 0.5
        why: Its frauds stop in the meantime.
    lookalikes:
      law: >-
        Cards are stolen and first misused mostly at weekends. The other three quarters of all frauds are repeats,
        which come a few days after an earlier fraud on the same card.
      only: up
      period: 7
      params: {cycle: 2.4, peak: 0.72, width: 0.25, branching: 0.75, memory: 0.5, count: 4000}
      level: 600
      noise: 0.07
      causes:
        - text: the number of cards that thieves get hold of changes
          lever: background
          pace: gradual
          swings: scaled
          why: The cycle comes from the first frauds, so it changes with them, and the chains that follow take time to catch up.
        - text: the chance that a fraud on a card is repeated changes
          lever: branching
          pace: gradual
          swings: same
          why: The cycle comes from the first frauds, which are as before, while the chains that follow change link by link.
        - text: a steady daily batch of billing errors is reclassified in the count
          lever: offset
          pace: sudden
          swings: same
          why: A steady batch changes the total at once, and has no cycle.
        - text: the share of the frauds that is passed on to the bank changes
          lever: sensor
          pace: sudden
          swings: scaled
          why: Another share of every count is recorded at once, swings included.
