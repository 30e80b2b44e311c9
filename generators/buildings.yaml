domain: buildings
scenarios:
  - name: archive-temperature
    split: test
    setting: the air temperature in a heated archive room
    unit: °C
    freq: 3h
    months: [11, 12, 1]
    max_length: 768
    mechanism: thermostat
    period: 8
    params: {daily: 0.08}
    level: 18
    spread: 1.1
    decimals: 2
    input: {name: the thermostat setting, lever: setting, change: 1.15}
    notices: {up: a drying-out programme, down: a boiler service}
    causes:
      - title: Thermostat turned up
        text: the thermostat is turned up and left there
        mark: rise
        lever: setting
        change: 1.15
        why: The heater holds the room at whatever it is set to.
      - title: Window left open
        text: a window is left open for a while, then shut
        mark: dip
        lever: loss
        change: 1.35
        why: Heat escapes faster until the window is shut.
      - title: Boiler scaling up
        text: limescale starts to choke the boiler, a little more each day
        mark: slide
        lever: setting
        change: 0.75
        why: The radiators give less and less heat.
      - title: Frozen thermometer
        text: the thermometer hangs on its last reading until it is restarted
        mark: stuck
        why: A hung sensor reports the same number again and again.
