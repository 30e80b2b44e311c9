"""Every mechanism obeys a law of its field, and keeps the promises that siblings and twins rest on."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from tsreason.synth import mechanisms as bundled
from tsreason.synth.mechanism import Drive, mechanisms
from tsreason.synth.mechanisms.parts import accumulate, counted

BUNDLED = [name for name, own in mechanisms().items() if own.simulate.__module__.startswith(bundled.__name__)]
STEPS, EVENT = 480, 240


def drive_of(name, *, period=0, noise=0.0, runs=1, params=None, **levers):
    """A lever given as a number is moved there at `EVENT`; an array is taken as it is."""
    mechanism, ones, steps = mechanisms()[name], np.ones((STEPS, runs)), np.arange(STEPS)[:, None]
    assert set(levers) <= set(mechanism.levers)
    paths = {key: to[:, None] if np.ndim(to) else np.where(steps < EVENT, 1, to) for key, to in levers.items()}
    return Drive(
        levers={lever: ones * paths.get(lever, 1) for lever in mechanism.levers},
        params={key: np.full(runs, float(value)) for key, value in {**mechanism.params, **(params or {})}.items()},
        period=np.full(runs, float(period)),
        phase=ones * (steps % max(period, 1)) / max(period, 1),
        noise=ones * noise,
        normal=np.random.default_rng(0).standard_normal((mechanism.streams, STEPS, runs)),
    )


def run(name, **options):
    return mechanisms()[name].simulate(drive_of(name, **options)).squeeze()


def pulse(size):
    return np.where(np.arange(STEPS) == EVENT, size, 1.0)


def usual_period(name):
    return 0 if mechanisms()[name].cycle == "never" else 12


@pytest.mark.parametrize("name", BUNDLED)
def test_no_lever_reaches_back_in_time_and_each_has_an_effect(name):
    params = {"recharge": 0.3} if name == "runoff" else {}  # by default there is none for its lever to scale
    options = {"period": usual_period(name), "noise": 1.0, "params": params}
    usual = run(name, **options)
    for lever in mechanisms()[name].levers:
        moved = run(name, **options, **{lever: 0.6})
        assert np.array_equal(moved[:EVENT], usual[:EVENT]), lever
        assert np.abs(moved - usual).max() > 0.01 * usual.mean(), lever


@pytest.mark.parametrize("name", BUNDLED)
def test_a_run_is_the_same_alone_as_in_a_mixed_batch(name):
    mechanism, batch = mechanisms()[name], drive_of(name, period=usual_period(name), noise=1.0, runs=9)
    if mechanism.cycle == "optional":
        batch.period[0], batch.phase[:, 0] = 0, 0
    if "second" in batch.params:
        batch.params["second"][4] = 1
    for column in (slice(0, 1), slice(8, 9)):
        alone = Drive(
            levers={key: value[:, column] for key, value in batch.levers.items()},
            params={key: value[column] for key, value in batch.params.items()},
            **{key: getattr(batch, key)[..., column] for key in ("period", "phase", "noise", "normal")},
        )
        assert np.array_equal(mechanism.simulate(alone), mechanism.simulate(batch)[:, column])


@pytest.mark.parametrize("name", BUNDLED)
def test_noise_of_zero_leaves_no_randomness(name):
    mechanism, drive = mechanisms()[name], drive_of(name, period=usual_period(name))
    assert np.array_equal(mechanism.simulate(drive), mechanism.simulate(replace(drive, normal=-drive.normal)))


@pytest.mark.parametrize("name", BUNDLED)
def test_a_passing_event_is_forgotten(name):
    mechanism, options = mechanisms()[name], {"period": usual_period(name), "noise": 1.0}
    twin = run(name, **options, **{mechanism.levers[0]: np.where(np.arange(STEPS) // 24 == 10, 1.5, 1)})
    assert twin[EVENT + 120 :] == approx(run(name, **options)[EVENT + 120 :], rel=2e-3)


def test_accumulate_equals_the_plain_recursion():
    source, keep = np.random.default_rng(1).random((2, 37, 3))
    total = np.full(3, 2.0)
    for step, found in enumerate(accumulate(source, keep, 2.0)):
        total = keep[step] * total + source[step]
        assert found == approx(total)


def test_counts_have_a_variance_equal_to_their_mean():
    normal = np.random.default_rng(1).standard_normal(20_000)
    counts = 100 * counted(np.array(3.0), normal / 10)
    assert (counts.mean(), counts.var()) == approx((300, 300), rel=0.03)


def test_thermostat_holds_its_setting_and_an_unheated_room_cools_by_newtons_law():
    assert run("thermostat")[-1] == approx(1)
    cooling = run("thermostat", power=0, gains=0, params={"loss": 0.1})
    assert cooling[EVENT + 9] == approx(np.exp(-1))


def test_chiller_settles_where_it_removes_as_much_heat_as_leaks_in():
    inside = run("chiller", leak=2, params={"leak": 0.2, "cooling": 0.7})[-1]
    assert 0.4 * (1 - inside) == approx(0.7 * (inside - 0.3))


def test_heating_grows_with_the_square_of_the_load():
    rise = run("heating", load=2, params={"ambient": 0.5}) - 0.5
    assert rise[-1] == approx(4 * rise[0])


def test_runoff_conserves_water():
    extra = run("runoff", rain=pulse(6), params={"regulated": 0, "withdrawn": 0}) - 1
    assert extra.sum() == approx(5)
    assert (np.diff(extra[EVENT : EVENT + 30]) < 0).all()


def test_soil_dries_exponentially_and_never_holds_more_than_its_pores():
    drying = run("soil", watering=0, params={"drainage": 0, "uptake": 0.1})
    assert drying[EVENT + 10] / drying[EVENT] == approx(np.exp(-1))
    assert run("soil", watering=100, period=6).max() == 1


def test_tank_washes_out_all_of_a_tracer_with_its_residence_time():
    tracer = run("tank", source=pulse(4), params={"flush": 0.125, "removal": 0}) - 1
    assert tracer.sum() == approx(3)
    assert tracer[EVENT + 8] / tracer[EVENT] == approx(np.exp(-1))


@pytest.mark.parametrize("utilisation", [0.5, 0.9])
def test_queue_obeys_littles_law_and_blows_up_near_capacity(utilisation):
    params = {"utilisation": utilisation, "impatience": 0}
    jobs, wait = (run("queue", params={**params, "wait": wait})[-1] for wait in (0, 1))
    assert jobs == approx(utilisation * wait)
    assert jobs == approx(utilisation / (1 - utilisation))


def test_traffic_flow_is_density_times_speed():
    speed = run("traffic", params={"demand": 0.4, "diversion": 0})[-1]
    density = (1 / speed - 1) ** (1 / 3)
    assert density * speed == approx(0.4)


def test_occupancy_is_arrivals_times_stay_with_poisson_variance():
    assert run("occupancy", arrivals=1.5, stay=2)[-1] == approx(3)
    places = 400 * run("occupancy", noise=1, runs=100, params={"count": 400})
    assert places.var() == approx(places.mean(), rel=0.05)


def test_stock_deliveries_equal_sales_and_top_it_up_to_the_target():
    stock = run("stock", period=10, params={"turnover": 0.5, "lead": 3})[-11:]
    assert np.diff(stock) == approx([0.45, *[-0.05] * 9])
    assert stock.max() == approx(1 - 3 * 0.05)


def test_epidemic_dies_out_below_a_reproduction_number_of_one():
    below, above = (run("epidemic", params={"r0": r0, "imports": 0})[-1] for r0 in (0.95, 1.1))
    assert below < 1e-6 and above > 0.1


def test_adoption_settles_where_joiners_replace_leavers_and_stays_within_the_market():
    users = run("adoption", params={"advertising": 0.1, "referral": 0.3, "churn": 0.2})[-1]
    assert (0.1 + 0.3 * users) * (1 - users) == approx((1 - np.exp(-0.2)) * users)
    assert run("adoption", advertising=100, churn=0).max() == approx(1)


@pytest.mark.parametrize("branching", [0.3, 0.8])
def test_cascade_multiplies_each_event_by_one_over_one_less_the_branching_ratio(branching):
    extra = run("cascade", background=pulse(2), params={"branching": branching})[EVENT:] - 1
    assert extra.sum() / extra[0] == approx(1 / (1 - branching))


def test_dosing_halves_in_a_half_life_and_its_mean_ignores_how_doses_are_split():
    level = run("dosing", dose=0, params={"half_life": 5})
    assert level[EVENT + 35] / level[EVENT + 30] == approx(0.5, rel=1e-3)
    split = run("dosing", period=12, bolus=0.2)
    assert split[-12:].mean() == approx(split[EVENT - 12 : EVENT].mean())


def test_glucose_peaks_after_each_meal_and_returns_to_its_fasting_level():
    day = run("glucose", period=24)[-24:]
    peaks = np.flatnonzero((day > np.roll(day, 1)) & (day > np.roll(day, -1)) & (day > 1.1))
    assert np.abs(peaks - [8.5, 13.5, 20]).max() <= 1
    assert run("glucose", period=24, meals=0)[-1] == approx(1)


def test_solar_gives_nothing_at_night_and_most_at_noon():
    days = run("solar", period=24, noise=1, params={"daylight": 0}).reshape(-1, 24)
    assert not days[:, :6].any() and not days[:, 19:].any()
    assert days.max(0).argmax() == 12 and days.max() < 1


def test_battery_counts_coulombs_and_stays_between_empty_and_its_limit():
    charge = run("battery", period=10, charging=0, params={"drain": 0.3, "limit": 0.9})
    assert charge[EVENT] - charge[EVENT + 10] == approx(0.3)
    assert charge[-1] == 0 and charge.max() < 0.9


def test_demand_follows_its_elasticity_and_the_calendar_only_moves_it_about():
    assert run("demand", price=4, params={"elasticity": 0.5})[-1] == approx(0.5)
    day = run("demand", period=24, params={"cycle": 1, "second": 0.5})[-24:]
    assert day.mean() == approx(1) and np.ptp(day) > 0.9


def test_market_clears_and_shares_a_cost_by_the_elasticities():
    price = run("market", demand=1.5, cost=2, params={"supply_elasticity": 0.6, "demand_elasticity": 0.3})[-1]
    assert 1.5 * price**-0.3 == approx((price / 2) ** 0.6)


def test_volatility_clusters_around_its_long_run_variance():
    volatility = run("volatility", noise=1, runs=100, params={"reaction": 0.1, "persistence": 0.8})
    assert (volatility**2).mean() == approx(1, rel=0.05)
    assert np.corrcoef(volatility[1:].ravel(), volatility[:-1].ravel())[0, 1] > 0.6


def test_predation_overshoots_then_settles_where_growth_equals_losses():
    prey = run("predation", predators=3, params={"growth": 0.7, "attack": 0.7})
    assert 0.7 * (1 - prey[-1]) == approx(0.7 * 3 * prey[-1])
    assert prey[EVENT:].min() < 0.9 * prey[-1]


def test_harvest_yields_most_at_about_half_the_unharvested_stock():
    efforts = np.linspace(0.02, 0.18, 9)
    stocks = np.array([run("harvest", params={"growth": 0.2, "effort": effort})[-1] for effort in efforts])
    assert stocks[(stocks * np.expm1(efforts)).argmax()] == approx(0.5, abs=0.05)


def test_wear_accelerates_until_a_service_and_adds_up_in_proportion_to_its_rate():
    worn = run("wear", period=12, wear=2, params={"residue": 0}) - 1
    assert (np.diff(worn[-12:], 2) > 0).all() and worn[-12] < 0.1 * worn[-1]
    assert worn[-12:] == approx(2 * worn[EVENT - 12 : EVENT])


def test_oscillator_obeys_hookes_law_and_resonates_by_one_over_twice_its_damping():
    assert run("oscillator", period=24, load=3, stiffness=2)[-24:].mean() == approx(1.5)
    swing = run("oscillator", period=24, params={"forcing": 0.1, "damping": 0.1, "tuning": 1})[-24:]
    assert np.ptp(swing) / 2 == approx(0.1 / 0.2, rel=0.02)
