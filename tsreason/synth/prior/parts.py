"""The parts of the pretraining prior. Each draws a batch of one broad kind of series."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.prior.draws import Draws, autoregress, by_row, held, repeat

STEPS_A_DAY: dict[float, float] = {24: 60, 48: 16, 96: 9, 144: 4, 288: 4, 12: 2, 8: 2, 6: 1, 4: 1}


def growth(draw: Draws) -> Floats:
    """Yearly, quarterly, monthly and weekly totals: a drifting level, a slowly changing season, and noise."""
    long = draw.length > 300
    period = draw.pick(
        {1: 15, 4: 8, 12: 45, 52.18: 25, 52: 7} if long else {1: 30, 4: 24, 12: 40, 52.18: 3, 6: 1, 2: 1}
    )
    pace = np.minimum(period, 16) ** -0.45 * (0.5 if long else 1.0)  # finer steps show less trend in each
    volatility = np.exp(draw.uniform(0, 0.45) * draw.smooth(draw.size(6, 80)))

    drift = draw.either(0.88, draw.normal(0.55, 0.7), 0) * draw.size(0.5, 2.2) * pace
    lasting = draw.size(20, 300) / pace
    slope = drift + draw.either(0.55, draw.size(0.2, 1.2), 0) * pace * draw.regimes(1 / lasting * 2)
    momentum = draw.either(0.6, draw.size(0.2, 1.6), 0)
    slope = slope + momentum * np.sqrt(pace) * volatility * draw.wander(draw.size(0.7, 7) / pace, draw.shocks())
    steps = draw.shocks() * volatility * draw.either(0.85, 1, draw.size(0.1, 1))
    steps += draw.either(0.35, draw.size(3, 10), 0) * draw.jumps(draw.size(0.005, 0.05))
    level = slope.cumsum(axis=1) + autoregress(steps, draw.either(0.65, 1, 1 - draw.size(0.02, 0.4) * pace))
    level += draw.either(0.2, draw.size(0.7, 4), 0) * draw.oscillation(draw.size(5, 12) / pace**1.5, draw.size(0.4, 2))

    noisiness = draw.either(0.8 - 0.45 * (period == 1), draw.size(0.3, 3 / pace**1.3), 0.05)
    noise = autoregress(draw.shocks() * volatility, draw.uniform(-0.25, 0.5))
    noise += draw.either(0.25, draw.size(2, 7), 0) * draw.jumps(draw.size(0.005, 0.04))
    irregular = np.hypot(noisiness, np.hypot(1, momentum * np.sqrt(pace)))
    amplitude = irregular * draw.either(0.75, draw.size(0.3, 7), 0) * (period > 1)
    path = level + noisiness * noise + amplitude * _season(draw, period)

    # How large a step is beside the level, kept small enough that the whole series stays in a plausible range.
    reach = (np.abs(drift) + 0.3 * pace) * draw.length + 2 * np.sqrt(draw.length)
    share = np.minimum(draw.size(0.012, 0.35) / np.hypot(irregular, amplitude), draw.size(1.5, 7) / reach)
    return _positive(draw, path * share)


def daily(draw: Draws) -> Floats:
    """Daily sales, visits and the like: a week, a year, holidays, bursts and shifts of level."""
    week = draw.pick({7: 90, 5: 8, 6: 2})
    day = (draw.time + np.floor(draw.uniform(0, 7))) % week
    pattern = draw.rng.standard_normal((draw.count, 7)) * draw.size(0.1, 1)
    pattern[:, 5:] += draw.normal(-0.5, 1.5)
    weekly = by_row(pattern, day) * (1 + draw.uniform(0, 0.3) * draw.smooth(draw.size(30, 300)))
    weekly += draw.uniform(0, 0.35) * draw.echo(week, 1 - draw.size(0.01, 0.3))
    year = 365.25 * week / 7
    path = draw.either(0.75, draw.size(0.3, 5), 0) * weekly
    path += draw.either(0.6, draw.size(0.4, 5), 0) * repeat(draw.shape(draw.uniform(0, 0.6)), _cycles(draw, year))
    path += draw.either(0.1, draw.size(0.3, 2), 0) * repeat(draw.shape(draw.uniform(0.5, 1)), _cycles(draw, year / 12))
    path += _background(draw, 1.0) + draw.wander(draw.size(0.2, 3), draw.shocks()) * draw.size(0.5, 1.2)
    bursts = draw.jumps(draw.size(0.003, 0.05))
    bursts = draw.either(0.6, np.abs(bursts) * draw.either(0.7, 1, -1), bursts)
    path += draw.either(0.5, draw.size(2, 10), 0) * autoregress(bursts, draw.uniform(-0.5, 0.8).clip(0))
    return _counted(draw, _positive(draw, path * draw.size(0.015, 0.3)), 0.25)


def activity(draw: Draws) -> Floats:
    """Load, traffic and demand within the day: working days and weekends, holidays, good days and bad."""
    period = draw.pick(STEPS_A_DAY)
    # A log with rows left out, or a change of the clocks, moves the phase.
    slips = draw.events(draw.either(0.25, draw.size(0.0005, 0.008), 0)) * draw.either(0.8, 1, -1)
    days = (draw.time + slips.cumsum(axis=1) + np.floor(draw.uniform(0, 7) * period)) / period
    day = np.floor(days + 1e-9)
    each_day = Draws(draw.rng, draw.count, int(day.max()) + 1)
    weekday = each_day.time % 7
    off = (weekday >= draw.either(0.85, 5, 6)) | each_day.events(draw.either(0.6, draw.size(0.01, 0.06), 0))
    break_ = each_day.spells(draw.either(0.5, draw.size(0.01, 0.05), 0), draw.size(2, 12))  # holidays, or a closure
    off = by_row((off | break_) * 1.0, day) * draw.chance(0.8)

    shapes = [draw.routine() for _ in range(3)]
    work, rest, other = (repeat(shape, days) for shape in shapes)
    shape = work + off * draw.uniform(0, 1.4).clip(0, 1) * (rest - work)
    shape += draw.uniform(0, 0.3) * (1 + np.tanh(draw.smooth(period * draw.size(2, 40)))) * (other - shape)
    floor = draw.either(0.5, draw.size(0.01, 0.2), draw.size(0.2, 4))
    depth = 1 / (1 + 2 * floor)

    noisiness = draw.size(0.025, 0.5)
    habit = by_row(draw.rng.standard_normal((draw.count, 7)), day % 7) * draw.size(0.01, 0.15)
    busy = by_row(each_day.wander(draw.size(0.3, 12), each_day.shocks()), day) * noisiness * draw.uniform(0, 1.3)
    busy -= by_row(break_ * 1.0, day) * draw.size(0.05, 1.2)
    usual = (floor + shape * np.exp(busy + habit + off * draw.normal(-0.15, 0.55))) * np.exp(off * draw.normal(0, 0.04))
    noise = draw.wander(period * draw.size(0.08, 1.5), draw.shocks()) * draw.uniform(0.2, 1.1)
    noise += draw.shocks() * draw.size(0.08, 0.8) + draw.uniform(0, 0.6) * draw.echo(period, draw.uniform(0.3, 0.95))
    noise += draw.uniform(0, 0.4) * draw.echo(7 * period, draw.uniform(0.6, 1)) + 0.6 * _background(draw, period)
    noise -= draw.either(0.3, draw.size(1, 5), 0) * draw.spells(
        draw.size(0.02, 0.2) / period, period * draw.size(0.2, 1)
    )
    return _counted(draw, usual * np.exp((noisiness * depth * noise).clip(-6, 4)), 0.35)


def sensor(draw: Draws) -> Floats:
    """Weather, machines and sunshine: a daily swing of changing strength, on top of drift at several time scales."""
    period = draw.either(0.9, draw.pick(STEPS_A_DAY), draw.size(5, 200))
    days = _cycles(draw, period)
    swing = repeat(draw.shape(draw.uniform(0, 0.8)), days)
    swing += draw.uniform(0, 0.5) * draw.smooth(period * draw.size(1, 30)) * repeat(draw.shape(draw.uniform()), days)
    swing += draw.either(0.5, draw.size(0.05, 0.5), 0) * draw.echo(period, 1 - draw.size(0.01, 0.4))
    strength = 1 + draw.uniform(0, 0.35) * draw.smooth(period * draw.size(0.5, 3))
    strength *= np.exp(draw.uniform(0, 0.55) * draw.smooth(period * draw.size(2, 25)))

    unrest = np.exp(draw.uniform(0, 0.5) * (draw.uniform(-1, 1) * swing.clip(-2, 2) + draw.smooth(period * 3)))
    weather = draw.wander(period * draw.size(0.08, 3), draw.shocks() * unrest)
    weather = autoregress(weather * (1 - (inertia := draw.uniform(-0.8, 0.8).clip(0))), inertia)
    weather += draw.either(0.75, draw.size(0.05, 1), 0) * draw.shocks() * unrest + _background(draw, period)
    weather += draw.either(0.7, draw.size(0.15, 1.5), 0) * (draw.shocks() / np.sqrt(period)).cumsum(axis=1)
    weather += draw.either(0.25, draw.normal(0, 4), 0) * draw.spells(0.04 / period, period * draw.size(0.05, 3))
    amplitude = draw.either(0.88, draw.either(0.8, draw.size(0.25, 4), draw.size(4, 30)), 0)
    values = weather + amplitude * swing * strength + draw.normal(1.5, 2) * np.hypot(amplitude, 2) * draw.size(1, 4)

    daylight = (np.sin(2 * np.pi * days) + draw.uniform(-0.3, 0.3)).clip(0) ** draw.uniform(0.8, 1.8)
    sunshine = daylight / (1 + np.exp(-(weather * draw.size(0.5, 2) + draw.uniform(0, 3)).clip(-30, 30)))
    return draw.either(0.1, sunshine, draw.either(0.1, values.clip(0), values))


def shifts(draw: Draws) -> Floats:
    """Plants, networks and tariffs: states that last, with their own level, noise and swing, and flat stretches."""
    period = draw.either(0.8, draw.pick(STEPS_A_DAY), draw.pick({7: 2, 12: 1}))
    rate = draw.size(0.002, 0.03) * (24 / period) ** 0.5
    state = draw.regimes(rate)
    level = draw.either(0.5, state + 0.3 * draw.regimes(4 * rate), (draw.jumps(2 * rate) ** 3).cumsum(axis=1) / 4)
    level = autoregress(level * (1 - (inertia := draw.uniform(-1, 0.9).clip(0))), inertia) * draw.size(1, 10)
    level += draw.size(0.02, 0.4) * draw.shocks().cumsum(axis=1)
    level += draw.either(0.5, draw.normal(0, 5), 0) * draw.spells(rate * draw.size(0.3, 5), draw.size(1, 30))
    mood = draw.either(0.5, state * draw.either(0.5, 1, -1), draw.regimes(rate))
    swing = repeat(draw.shape(draw.uniform(0.1, 0.9)), _cycles(draw, period))
    swing = swing - draw.chance(0.5) * swing.min(axis=1, keepdims=True)
    swing = swing * draw.either(0.3, -1, 1) * (1 + draw.uniform(0, 0.4) * draw.smooth(period))
    swing += draw.uniform(0, 0.6) * draw.echo(period, 1 - draw.size(0.03, 0.4))
    values = level + draw.either(0.7, draw.size(0.3, 5), 0) * swing * np.exp(draw.uniform(0, 0.8) * mood)
    values += draw.size(0.1, 1.5) * draw.wander(draw.size(0.2, 6), draw.shocks()) * np.exp(draw.uniform(0, 0.6) * mood)
    values += draw.normal(1, 1.5) * draw.size(2, 30)
    values *= ~draw.spells(draw.either(0.2, draw.size(0.002, 0.1), 0), draw.size(2, 60))
    return held(values, draw.spells(draw.either(0.5, draw.size(0.001, 0.02), 0), draw.size(4, 80)))


def energy(draw: Draws) -> Floats:
    """Power that follows the weather: sunshine or cooling in runs of fine and dull days, on top of a load; and wind."""
    period = draw.pick(STEPS_A_DAY)
    days = _cycles(draw, period)
    each_day = Draws(draw.rng, draw.count, int(days.max()) + 1)
    sky = by_row(each_day.wander(draw.size(1, 20)), days) * draw.size(1, 5) + draw.normal(0.5, 1)
    sky += draw.size(0.1, 1.2) * draw.wander(period * draw.size(0.03, 0.3))
    daylight = (draw.uniform(-0.3, 0.5) - np.cos(2 * np.pi * days)).clip(0) ** draw.uniform(0.8, 2)
    sunshine = daylight * (1 + np.tanh(sky / 2)) / 2
    load = draw.size(0.5, 4) * repeat(draw.routine(), days) * np.exp(draw.uniform(0, 0.5) * draw.smooth(period * 8))
    load += draw.size(0.1, 0.8) * draw.wander(period * draw.size(0.02, 0.5), draw.shocks())
    load += draw.size(0.1, 0.7) * (draw.shocks() / np.sqrt(period)).cumsum(axis=1) + draw.normal(6, 6)
    values = load + draw.either(0.5, -1, 1) * draw.size(1, 20) * sunshine
    values = held(values, draw.spells(draw.either(0.3, 0.03 / period, 0), period * draw.size(0.3, 1.5)))
    wind = (draw.normal(-0.3, 0.5) + draw.wander(period * draw.size(0.3, 2)) + 0.1 * draw.white()).clip(-1, 1) + 1
    return draw.either(0.1, wind**2, draw.either(0.1, sunshine, values))


def settings(draw: Draws) -> Floats:
    """Prices, set points and tap positions: a few repeated values, and now and then a lasting move to new ones."""
    rate = draw.size(0.003, 0.04)
    level = (draw.jumps(rate) * draw.size(1, 8)).cumsum(axis=1)
    restless = draw.wander(draw.size(1, 30)) * (draw.regimes(rate) + draw.normal(0.2, 0.7)).clip(0, 1.5)
    step = draw.size(0.3, 2)
    values = level + step * np.round(restless / step) + draw.either(0.5, draw.size(0.005, 0.4), 0) * draw.shocks()
    return values + draw.normal(1, 1) * draw.size(1, 50)


def clockwork(draw: Draws) -> Floats:
    """Almost noiseless cycles, such as tides or soil temperature, whose level, height and shape change smoothly."""
    period = draw.either(0.8, draw.pick({**STEPS_A_DAY, 12: 10, 7: 6}), draw.size(6, 100))
    days = _cycles(draw, period)
    pace = period * draw.size(2, 40)
    swing = repeat(draw.shape(draw.uniform(0, 0.6)), days) * np.exp(draw.size(0.02, 0.3) * draw.smooth(pace))
    swing += draw.size(0.02, 0.3) * draw.smooth(pace) * repeat(draw.shape(draw.uniform(0, 0.6)), days)
    level = draw.size(0.1, 2) * draw.smooth(pace) + draw.size(0.3, 6) * draw.smooth(period * draw.size(30, 120))
    values = swing + level + draw.size(0.002, 0.05) * draw.wander(draw.size(0.2, 30)) + draw.normal(6, 6)
    step = draw.either(0.5, draw.size(0.01, 0.08), 1e-6)
    return np.round(values / step) * step


def stochastic(draw: Draws) -> Floats:
    """ARMA and Gaussian processes, their sums (prices), and cycles that lose their phase."""
    volatility = np.exp(draw.either(0.5, draw.uniform(0, 0.6), 0) * draw.wander(draw.size(5, 100)))
    shocks = draw.shocks() * volatility
    shocks[:, 1:] += draw.either(0.5, draw.uniform(-0.8, 0.8), 0) * shocks[:, :-1]
    first, second = 1 - draw.size(0.004, 1.5), draw.either(0.5, draw.uniform(-0.5, 0.85), 0)
    arma = autoregress(shocks, first + second, -first * second) * np.sqrt(1 - first**2) * (1 - second.clip(0))
    walk = autoregress(draw.shocks() * volatility, draw.either(0.6, 0, draw.uniform(0, 0.6))) + draw.normal(0, 0.04)
    cycle = draw.oscillation(draw.size(4, 90), draw.size(0.3, 6))
    curve = draw.smooth(draw.size(3, 300))
    kind = draw.pick({0: 30, 1: 30, 2: 22, 3: 18})
    path = np.select(
        [kind == 0, kind == 1, kind == 2], [arma, walk.cumsum(axis=1) / np.sqrt(draw.length), cycle], curve
    )
    path += draw.either(0.5, draw.size(0.1, 1), 0) * (kind != 1) * draw.either(0.5, arma, curve)
    path += draw.either(0.5, draw.size(0.02, 0.7), 0) * np.where(kind == 1, 0.2, 1) * draw.white()
    return draw.either(0.6, _positive(draw, path * draw.size(0.03, 0.7)), path + draw.normal(0, 2))


def waves(draw: Draws) -> Floats:
    """Cycles of any length and shape, from clockwork to those whose length and height vary, as sunspots' do."""
    period = draw.size(3, min(400, draw.length / 3))
    period = draw.either(0.5, period.round(), period)
    loose = draw.chance(0.5)
    speed = np.exp(loose * draw.size(0.02, 0.25) * draw.smooth(period * draw.size(0.4, 3)))
    cycles = (speed / period).cumsum(axis=1) + draw.uniform()
    phase = cycles % 1
    square, saw = np.where(phase < draw.uniform(0.1, 0.9), 1.0, -1.0), 3 * phase - 1.5
    wave = draw.either(0.8, repeat(draw.shape(draw.uniform(-0.4, 0.9)), cycles), draw.either(0.5, square, saw))
    height = np.exp(np.where(loose, 0.4, 0.1) * draw.uniform() * draw.smooth(period * draw.size(0.7, 5)))
    wave = (wave - draw.chance(0.5) * wave.min(axis=1, keepdims=True)) * height
    noise = draw.size(0.02, 0.9) * draw.wander(draw.size(0.1, 5), draw.shocks())
    wave += noise * draw.either(0.3, 0.2 + 0.5 * np.abs(wave), 1)
    return (
        wave
        + draw.either(0.4, draw.size(0.05, 0.6), 0) * _background(draw, period)
        + draw.chance(0.6) * draw.normal(3, 5)
    )


def composite(draw: Draws) -> Floats:
    """The TimesFM paper's recipe: a weighted sum of a piecewise linear trend, ARMA noise, sines and steps."""
    bends = draw.either(0.5, draw.size(0.5, 6), 0) / draw.length
    trend = draw.regimes(bends).cumsum(axis=1) * draw.size(1, 10) / draw.length
    progress = draw.time / draw.length
    curves = draw.either(
        0.5, np.tanh((progress - draw.uniform()) * draw.size(2, 20)), np.exp(progress * draw.normal(0, 2))
    )
    trend = draw.either(0.8, trend, curves * draw.normal(1, 2)) * draw.chance(0.7)
    sines = np.zeros_like(trend)
    for share in (0.7, 0.4, 0.2):
        period = draw.either(0.5, draw.pick({4: 1, 7: 2, 12: 2, 24: 3, 52: 1}), draw.size(4, 256))
        sines += draw.chance(share) * draw.size(0.2, 2) * np.sin(2 * np.pi * _cycles(draw, period))
    path = draw.either(0.2, sines * (1 + 0.3 * trend), sines) + trend
    path += draw.either(0.3, draw.size(0.3, 3), 0) * draw.regimes(draw.size(0.5, 10) / draw.length)
    noise = autoregress(
        draw.white(), draw.either(0.5, draw.uniform(-0.5, 0.9), 0), draw.normal(0, 0.03).clip(-0.09, 0.09)
    )
    return path + draw.either(0.88, draw.size(0.01, 1), 0) * noise + draw.normal(2, 6)


def sparse(draw: Draws) -> Floats:
    """Small counts, intermittent demand, rain, and states that switch on and off."""
    period = draw.pick({7: 4, 12: 3, 24: 3, 52: 1})
    rate = draw.uniform(0, 0.8) * draw.wander(draw.size(3, 300)) + draw.normal(0, 0.5) * draw.time / draw.length
    rate += draw.either(0.5, draw.size(0.1, 1), 0) * repeat(draw.shape(draw.uniform()), _cycles(draw, period))
    rate = draw.size(0.08, 12) * np.exp((rate + draw.uniform(-0.3, 0.8).clip(0) * draw.white()).clip(-8, 5))
    demand = draw.rng.poisson(rate) * draw.either(0.7, 1, np.exp(0.6 * draw.white()))
    rain = (draw.wander(draw.size(0.3, 10)) - draw.uniform(-0.5, 1.5)).clip(0) ** draw.uniform(1, 2)
    on = draw.spells(draw.size(0.005, 0.1), draw.size(2, 100))
    switched = on * np.exp(draw.uniform(0, 0.4) * draw.regimes(0.03)) + draw.size(0.005, 0.2) * draw.white()
    return draw.either(0.65, demand, draw.either(0.5, rain, switched + draw.size(0.05, 3)))


def _cycles(draw: Draws, period: Floats) -> Floats:
    return draw.time / period + draw.uniform()


def _season(draw: Draws, period: Floats) -> Floats:
    """A yearly pattern of about unit variance, whose shape and strength drift."""
    fixed = repeat(draw.shape(draw.uniform(0.25, 1.1)), _cycles(draw, period))
    special = (draw.time + np.floor(draw.uniform() * period)) % period < 1  # such as December
    fixed = fixed + draw.either(0.25, draw.normal(1, 2.5), 0) * special
    drifting = draw.size(0.1, 0.8) * np.where(period > 20, 0.4, 1) * draw.echo(period, 1 - draw.size(0.01, 0.3))
    return (fixed + drifting) * np.exp(draw.uniform(0, 0.25) * draw.smooth(period * draw.size(3, 15)))


def _background(draw: Draws, period: Floats | float) -> Floats:
    """Slow change, over days to months of `period` steps: drift, a trend and shifts of level."""
    drift = draw.size(0.2, 2.5) * draw.wander(period * draw.size(3, 150))
    trend = draw.either(0.5, draw.size(0.3, 4), 0) * draw.smooth(period * draw.size(20, 400))
    return drift + trend + draw.either(0.3, draw.size(0.4, 3), 0) * draw.regimes(draw.size(0.004, 0.08) / period)


def _positive(draw: Draws, path: Floats) -> Floats:
    """A quantity near 1 where `path` is 0. Its changes grow with its level fully, partly or not at all."""
    path = path.clip(-12, 12)
    power = draw.pick({0.01: 35, 0.5: 35, 1.0: 30})
    return (np.logaddexp(0, 6 * (1 + power * path)) / 6) ** (1 / power)


def _counted(draw: Draws, rates: Floats, share: float) -> Floats:
    """Turn a share of the series into counts."""
    rows = draw.chance(share)[:, 0]
    rates[rows] = draw.rng.poisson((rates * draw.size(3, 1000))[rows].clip(0, 1e9))
    return rates
