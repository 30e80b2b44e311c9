"""A set of findings: how replies are read, scored and stored."""

import json
import random
import time

import pytest

from tsreason.records.targets.findings import Findings, Part

SERVICE = Part("service", ("gateway", "auth", "search", "search index", "cache", "cache 2"))
FAULT = Part("fault", ("bad release", "memory leak", "restart"))
NODES = ("A", "B", "C", "D", "gauge 1", "gauge 2")
LEAK, RESTART = ("gateway", "memory leak", 37.0), ("auth", "restart", 50.0)
BOTH = [LEAK, RESTART]

SERVICES = Findings((LEAK, RESTART), (SERVICE, FAULT, Part("step", tolerance=3)))
LINKS = Findings((("A", "B", 3.0),), (Part("from", NODES), Part("to", NODES), Part("delay")), subject=2)
PERIODS = Findings((("Alder", 12.0),), (Part("station", ("Alder", "Birch", "Cedar")), Part("period", tolerance=1)))
CAUSE = Part("cause", ("draught", "weak heater", "lost gains", "cold floor"))
ROOMS = Findings((("hall", "draught", 9.0),), (Part("room", ("kitchen", "hall")), CAUSE, Part("step", tolerance=3)))
METER = Part("meter", ("main A", "main B", "main AA", "hospital", "works"))
METERS = Findings((("works", "offset"),), (METER, Part("fault", ("offset", "scale", "drift", "late"))))
HEATER = ("heater A", 18.0, 24.0, 2.0)
HEATERS = Findings((HEATER,), (Part("heater", ("heater A", "heater B")), Part("on"), Part("off"), Part("delay")))
MEDIUM = Part("medium", ("tv", "radio", "paid search"))
MEDIA = Findings((("tv", -40.0),), (MEDIUM, Part("change", tolerance=5)))
TARGETS = [SERVICES, LINKS, PERIODS, ROOMS, METERS, HEATERS, MEDIA]

LINES = "gateway, memory leak, 37\nauth, restart, 50"
OBJECTS = [
    {"step": 37, "service": "gateway", "fault": "memory_leak"},
    {"service": "auth", "fault": "restart", "step": 50},
]
WAYS_TO_GIVE_BOTH = [
    LINES,
    LINES.upper(),
    LINES.replace("\n", "\r\n"),
    LINES.replace("\n", "\n\n"),
    LINES.replace(", ", "\t"),
    LINES.replace(", ", ","),
    LINES.replace(", ", "; "),
    LINES.replace(", ", " / "),
    LINES.replace(", ", " | "),
    LINES.replace(",", ""),
    "37, memory-leak, Gateway\nrestart, 50, auth",
    "- gateway, memory_leak, step 37\n- auth, restarts, t=50",
    "* **gateway** - memory leak - ~37\n* **auth** \u2014 restart \u2014 about step 50",
    "1. gateway: memory leak at step 37\n2. auth: restart at step 50",
    "1) gateway (memory leak, step 37)\n\n2) auth (restart, step 50)",
    "1. gateway, memory leak, 37\n   - Memory climbs by 5 MB a step.\n2. auth, restart, 50\n   - uptime: 0",
    "gateway, memory leak, 37\nReason: memory climbs.\nauth, restart, 50\nReason: uptime falls.",
    f"```text\n{LINES}\n```",
    f"service, fault, step\n{LINES}",
    "| Step | Service | Fault |\n|---|---|---|\n| 37 | gateway | memory leak |\n| 50 | auth | restart |",
    "| # | Service | Fault | Start step | Evidence |\n|:--|:--|:--|--:|:--|\n"
    "| 1 | gateway | memory leak | 37 | cache slows at 40 |\n| 2 | auth | restart | 50 | not a bad release |",
    "(gateway, memory leak, 37), (auth, restart, 50)",
    "[('gateway', 'memory leak', 37), ('auth', 'restart', 50)]",
    "gateway, memory leak, 37; auth, restart, 50",
    "gateway, memory leak, 37, auth, restart, 50",
    "The gateway has a memory leak from step 37, and auth restarted at step 50.",
    "There is a memory leak in gateway at step 37 and a restart of auth at step 50.",
    "At step 37 gateway began a memory leak, and at step 50 auth restarted.",
    "Gateway has a memory leak from step 37. Its latency then drags search up. Auth restarted at step 50.",
    "Service: gateway\nFault: memory leak\nStep: 37\n\nService: auth\nFault: restart\nStep: 50",
    "**gateway**\n- fault: memory leak\n- step: 37\n\n**auth**\n- fault: restart\n- step: 50",
    "service=gateway fault=memory leak step=37\nstep=50, fault=restart, service=auth",
    r"$\boxed{\text{gateway, memory leak, 37}}$ and $\boxed{\text{auth, restart, 50}}$",
    r"\[\boxed{\begin{array}{l}\text{gateway},\ \text{memory leak},\ 37\\"
    r"\text{auth},\ \text{restart},\ 50\end{array}}\]",
    json.dumps(OBJECTS),
    str(OBJECTS),
    "\n".join(map(json.dumps, OBJECTS)),
    f"```json\n{json.dumps({'answer': OBJECTS, 'reasoning': 'cache, restart, 9 is wrong'}, indent=2)}\n```",
    json.dumps({"findings": [one | {"confidence": 0.9, "why": "cache is fine"} for one in OBJECTS]}),
    json.dumps(BOTH, indent=1),
    json.dumps(LINES.splitlines()),
    json.dumps({"answer": LINES}),
    '{"gateway": {"fault": "memory leak", "step": 37}, "auth": ["restart", 50], "cache": null}',
    f"<think>cache, restart, 9</think>{LINES}",
    f"<answer>\n{LINES}\n</answer>",
    f"Answer: cache, restart, 9\nThat was wrong.\n**Final answer:**\n{LINES}",
    f"- cache, restart, 9\n- search, restart, 11\n\n## Final Answer\n\n{LINES}\n\nSearch is only affected downstream.",
    f"Answer:\n{LINES}\nno fault in cache",
    f"Answer:\n{LINES}\n\nRejected:\ncache, restart, 9",
    f"{LINES}\ncache: no fault\nsearch, none\nsearch index - fine",
    f"{LINES}\nNo other faults.\nConfidence: 90%",
    f"{LINES}\n\nExplanation:\n- gateway: memory leak from step 36\n- search: slows at step 40",
    f"{LINES}\n\nThe cache looks like a restart at step 60, but it only follows. So auth restarted at step 50.",
    f"The cache shows a restart at step 9.\nIt could be a bad release of search at 12.\n{LINES}",
    f"gateway: rises at 37\nsearch: rises at 40\n\n{LINES}",
    f"First guess:\ncache, restart, 9\n\nThat does not fit. Here is a better list:\n{LINES}",
    f"cache, restart, 9\nWait, that is wrong.\n{LINES}",
    f"{LINES}\n\nQuestion: Which failed?\nAnswer: cache, restart, 9",
    f"{LINES}\n\nBrief evidence:\n- gateway: memory leak from 36\n- auth: restart at step 50",
    f"{LINES}\n\n- gateway: step 37 onward\n- auth: 50",
    f"Answer: {LINES}\n\nThis answer is uncertain because of noise.",
    f"There are 2 faults: {LINES}",
    "Line 1: gateway, memory leak, 37, 90%\nLine 2: auth, restart, 50",
    "- service: gateway\n  fault: memory leak\n  step: 37\n- service: auth\n  fault: restart\n  step: 50",
    f"Searching...\n{LINES}",
    f"~~cache, restart, 9~~\n{LINES}",
    f"{LINES}\n{LINES}",
    "gateway, memory leak, 37 (search slows at 40)\nauth, restart, 50, which resets cache",
    "gateway, leak, 36-38\nauth service, restart, between 49 and 51",
    "gateway, memory leak, 37, peaking at step 80\nauth, restart, 50 (not a bad release)",
    "Sure:\n- gateway, memory leak, 37\n\nLess sure:\n- auth, restart, 50",
    "### Fault 1\ngateway, memory leak, 37\n\n### Fault 2\nauth, restart, 50",
    "gateway, memory leak, 37\n\nAlso:\nauth, restart, 50",
    "**Answer:** gateway, memory leak, 37\n\nUptime falls later.\n\n**Answer:** auth, restart, 50",
    f"Answer: cache, restart, 9\nHmm, the uptime is steady.\nAnswer:\n{LINES}",
    f"Answer: gateway, restart, 9\nAnswer:\n{LINES}",
    f"Answer: cache, restart, 9\nFinal answer:\n{LINES}",
    f"Candidates:\ncache, restart, 9\n\nKept:\n{LINES}",
    f"Early:\ncache, restart, 9\n\nWait, that is noise.\n\nAgain:\n{LINES}",
    f"Early:\ngateway, restart, 9\n\nLooking closer:\n{LINES}",
    f"cache, restart, 9\n\nAfter excluding echoes:\n{LINES}",
    f"{LINES}\n\n**Excluded (downstream):**\n\n- cache, restart, 9\n\n- search, restart, 9",
    f"{LINES}\n\nRuled out:\n| service | fault | step |\n|--|--|--|\n| cache | restart | 9 |",
    f"{LINES}\n\nThese merely echo them:\ncache, restart, 9",
    f"{LINES}\n\nAlternatively, cache could have a restart, but this is unlikely.",
    f"cache, restart, 9\n\nWith the echoes removed:\n{LINES}",
    f"Excluded:\ncache, restart, 9\n\n{LINES}",
    f"Check:\nThe residuals are flat.\n{LINES}",
    f"{LINES}\nSanity check: cache, restart, 9 would not fit. Search, restart, 9 neither.",
    f"{LINES}\ncache ✅\nsearch: ok",
    f"{LINES}\ncache, restart, 9 (very unlikely)",
    f"{LINES} (noise is unlikely)",
    "gateway, memory leak, steps 37\u201380\nauth: restart from step 50 until step 55",
    "Gateway and auth had a memory leak and a restart, at steps 37 and 50 respectively.",
    "| | gateway | auth |\n|--|--|--|\n| Fault | memory leak | restart |\n| Start step | 37 | 50 |",
]
AB3 = [("A", "B", 3)]
READINGS = [
    *((SERVICES, reply, BOTH) for reply in WAYS_TO_GIVE_BOTH),
    (SERVICES, "The fault is in gateway. It is a memory leak that began at step 37.", [LEAK]),
    (SERVICES, "The gateway, which feeds auth, has a memory leak of 5 MB a step from step 37.", [LEAK]),
    (SERVICES, "Auth is slow because gateway has a memory leak from step 37.", [LEAK]),
    (SERVICES, "gateway: memory leak, not a restart, at step 37", [LEAK]),
    (SERVICES, "Auth did not restart at step 50. Gateway has a memory leak from step 37.", [LEAK]),
    (SERVICES, "Perhaps auth restarted at 50. Its uptime is steady. So gateway has a memory leak from 37.", [LEAK]),
    (SERVICES, "The answer is gateway, memory leak, 37. Auth is only affected downstream.", [LEAK]),
    (SERVICES, r"gateway, memory leak, $\boxed{37}$", [LEAK]),
    (SERVICES, "search-index, restart, 1,200", [("search index", "restart", 1200)]),
    (SERVICES, "cache 2 restart 40\ncache, restart, 2", [("cache 2", "restart", 40), ("cache", "restart", 2)]),
    (SERVICES, "Both cache and auth restarted at step 50.", [("cache", "restart", 50), RESTART]),
    *(
        (LINKS, reply, AB3)
        for reply in [
            "a, b, 3",
            "A -> B (3 steps)",
            "A→B: lag 3",
            r"$A \rightarrow B$, delay = 3",
            "B <- A, 3",
            "A drives B after 3",
            "A leads B by three steps.",
            "B follows A by 3",
            "B lags A by 3 steps",
            "B is driven by A with a delay of 3.",
            "B moves 3 steps after A.",
            "B responds to A with a 3-step lag.",
            "A is followed by B 3 steps later.",
            "The effect of A on B is delayed by 3.",
            "to: B, from: A, delay: 3",
            "to, from, delay\nB, A, 3",
            "| To | From | Delay (steps) | Correlation |\n|--|--|--|--|\n| B | A | 3 | 0.93 |",
            '[{"delay": 3, "to": "B", "from": "A"}]',
            '{"A": {"B": 3}}',
            "A -> B (3)\nC does not drive D at lag 2.",
            "A -> B (3)\nB -> C (1) is spurious.",
            "A -> B, 3 (r = 0.9)",
            "A -> C: 5 is indirect, I think.\nA look at the lags helps.\nTherefore A drives B after 3 steps.",
        ]
    ),
    (LINKS, "A -> B (2), C (4), D (5)", [("A", "B", 2), ("A", "C", 4), ("A", "D", 5)]),
    (LINKS, "A -> B (2) -> C (4)", [("A", "B", 2), ("B", "C", 4)]),
    (LINKS, "A -> B (2), C -> D (4)", [("A", "B", 2), ("C", "D", 4)]),
    (LINKS, "B follows A by 2 and C by 4", [("A", "B", 2), ("C", "B", 4)]),
    (LINKS, "A drives B and C after 2 steps.", [("A", "B", 2), ("A", "C", 2)]),
    (LINKS, "A -> B, no delay", [("A", "B", 0)]),
    (LINKS, "gauge 1,gauge 2,120", [("gauge 1", "gauge 2", 120)]),
    (LINKS, '{"from": "A", "links": [{"to": "B", "delay": 3}]}', AB3),
    (PERIODS, "Alder: 12 hours, Birch: 24.5 hours", [("Alder", 12), ("Birch", 24.5)]),
    (PERIODS, '{"Alder": 12, "Birch": 24}', [("Alder", 12), ("Birch", 24)]),
    (PERIODS, "Alder peaks at step 5 and repeats every 12 steps.", [("Alder", 12)]),
    (PERIODS, "Alder: 1, 5, 9, 1, 5, 9\nThe period of Alder is 3.", [("Alder", 3)]),
    (PERIODS, "Alder, 24 steps (1 day)\nConfidence: 90", [("Alder", 24)]),
    (PERIODS, "Sure, here goes\nAlder, 12", [("Alder", 12)]),
    (ROOMS, "The kitchen heater is weak from step 40.", [("kitchen", "weak heater", 40)]),
    (ROOMS, "hall, draft, 9\nkitchen, lost gain, 40", [("hall", "draught", 9), ("kitchen", "lost gains", 40)]),
    (
        METERS,
        "main AA, late\nMain A: drifting\nB, scaled",
        [("main AA", "late"), ("main A", "drift"), ("main B", "scale")],
    ),
    (METERS, "A drift affects main B.", [("main B", "drift")]),
    (METERS, "works, offset (+5 units)\nhospital, late, 2 steps", [("works", "offset"), ("hospital", "late")]),
    *(
        (HEATERS, reply, [HEATER])
        for reply in [
            "A, 18, 24, 2",
            "heater_a,18,24,2",
            "Heater A: off at 24, on at 18, delay 2",
            "heater A: 24 off, 18 on, 2 delay",
            "Heater A switches on below 18 °C and off above 24 °C, after 2 steps.",
            "Heater A:\n- off: 24\n- on: 18\n- delay: 2 steps",
            '{"heater": "A", "delay_steps": 2, "off": 24, "on": 18}',
        ]
    ),
    (HEATERS, "heater B, \u22122.5, -0.5, no delay", [("heater B", -2.5, -0.5, 0)]),
    (HEATERS, "heater B,18,240,2", [("heater B", 18, 240, 2)]),
    *(
        (MEDIA, reply, [("tv", -40)])
        for reply in [
            "TV, \u221240",
            "tv: \u201340",
            "tv, -$40k",
            "tv, -40 (-12%)",
            "tv fell by 40",
            "tv: 40 lower",
            "tv: a decrease of 40 thousand",
            "tv, 40 (decrease)",
            "tv, -40\nradio, no change",
        ]
    ),
    (MEDIA, "tv - 40\npaid-search, +1,250.5", [("tv", 40), ("paid search", 1250.5)]),
    (MEDIA, "TV is down 40 and radio is up 1.2k.", [("tv", -40), ("radio", 1200)]),
    (MEDIA, "tv: 2.5 * (14 - 30) = -40\nradio: $3 \\times 4 \\approx 12$", [("tv", -40), ("radio", 12)]),
    (MEDIA, "tv, -40\n\nThe fitted slopes were:\n- tv: 2.5", [("tv", -40)]),
    (MEDIA, "tv, -40\n\nMean levels:\ntv, 95", [("tv", -40)]),
    (MEDIA, "Mean change:\ntv, -40", [("tv", -40)]),
    (MEDIA, "Coefficients:\n- tv: 2.5\n\nMultiplying the coefficients:\n- tv: -40", [("tv", -40)]),
    (PERIODS, "Alder, 12 (the rest are echoes)\nBirch, 12 (an echo of Alder)", [("Alder", 12)]),
    (PERIODS, "Alder, 12 (not an echo)\nEchoes: Birch, 12", [("Alder", 12)]),
    (PERIODS, "Alder peaks at steps 2, 14 and 26, so its period is 12.", [("Alder", 12)]),
    (PERIODS, "Alder and Birch repeat every 12 and 7 steps, respectively.", [("Alder", 12), ("Birch", 7)]),
    (METERS, "Main B has an offset, not a drift.", [("main B", "offset")]),
    (
        ROOMS,
        "From step 9, the hall has a draught and the kitchen a cold floor.",
        [("hall", "draught", 9), ("kitchen", "cold floor", 9)],
    ),
    (LINKS, "A -> B -> C -> D, each after 2 steps", [("A", "B", 2), ("B", "C", 2), ("C", "D", 2)]),
    (LINKS, "B echoes A after 3 steps.", AB3),
    (HEATERS, "Heater A goes on at step 3 (18 °C) and off at step 9 (24 °C), delay 2.", [HEATER]),
    (HEATERS, "A: on 18, off 24\nB: on 15, off 20\n\nThe delay is 2 for both.", [HEATER, ("heater B", 15, 20, 2)]),
]
WRONG_LINES = [
    (SERVICES, "auth, restart", ("auth", "restart", "?")),
    (SERVICES, "auth", ("auth", "?", "?")),
    (SERVICES, "auth, restart, step 50 or 90", ("auth", "restart", "?")),
    (SERVICES, "auth, restart, 50 (maybe 90)", ("auth", "restart", "?")),
    (SERVICES, "auth, restart, 50, 90", ("auth", "restart", "?")),
    (SERVICES, "auth, restart, 40-60", ("auth", "restart", "?")),
    (SERVICES, "auth, restart or bad release, 50", ("auth", "?", 50)),
    (SERVICES, "auth or cache, restart, 50", ("?", "restart", 50)),
    (SERVICES, "auth, restart, 50\nor\ncache, restart, 50", ("?", "restart", 50)),
    (SERVICES, "auth, restart, around steps 40-60", ("auth", "restart", "?")),
    (SERVICES, "auth, disk full, 50", ("auth", "?", 50)),
    (SERVICES, "database, restart, 50", ("?", "restart", 50)),
    (SERVICES, "database, disk full, 50", ("?", "?", 50)),
    (SERVICES, "auth, not sure, 50", ("auth", "?", 50)),
    (SERVICES, "auth: something odd happens around step 50", ("auth", "?", 50)),
    (LINKS, "C <-> D, 2", ("?", "?", 2)),
    (LINKS, "C -> D", ("C", "D", "?")),
    (LINKS, "C -> D, 2 or 3", ("C", "D", "?")),
    (PERIODS, "Birch, 12/24", ("Birch", "?")),
    (PERIODS, "Elm, 24", ("?", 24)),
    (METERS, "main B, offset or scale", ("main B", "?")),
    (METERS, "main B, offset, scale, drift, late", ("main B", "?")),
    (METERS, "main B, stuck", ("main B", "?")),
    (METERS, "reservoir, stuck", ("?", "?")),
    (HEATERS, "heater B, 18, 24", ("heater B", 18, 24, "?")),
    (HEATERS, "heater B, 17 or 18, 24, 2", ("heater B", "?", 24, 2)),
]


@pytest.mark.parametrize(("target", "reply", "findings"), READINGS)
def test_a_reply_is_read_as_a_person_would_read_it(target, reply, findings):
    assert target.read(reply) == tuple(findings)


@pytest.mark.parametrize(("target", "line", "finding"), WRONG_LINES)
def test_an_incomplete_hedged_or_unknown_line_counts_as_wrong(target, line, finding):
    first = target.answer[:1]
    answer = target.read(f"{target.spell(first)}\n{line}")
    assert answer == (*first, finding)
    assert target.score(answer) < target.score(first)
    assert target.read(target.spell(answer)) == answer
    assert json.loads(json.dumps(answer)) == [list(one) for one in answer]


@pytest.mark.parametrize(
    "reply", ["none", "None.", "No faults.", "There are no faults.", "[]", '{"answer": []}', f"{LINES}\nAnswer: none"]
)
def test_a_clear_none_is_an_empty_answer(reply):
    assert SERVICES.read(reply) == ()


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I don't know.",
        "No idea.",
        "Sorry, I cannot help with that.",
        "I cannot determine whether gateway or auth failed.",
        "service, fault, step",
        f"<think>{LINES}",
        f"{LINES}\nFinal answer:",
        f"{LINES}\nAnswer: I cannot tell.",
    ],
)
def test_a_refusal_or_an_unfinished_reply_is_not_read(reply):
    assert SERVICES.read(reply) is None


@pytest.mark.parametrize("target", TARGETS)
def test_echoing_the_prompt_earns_nothing(target):
    names, (*_, true_value) = target.parts[0].words, target.answer[0]
    worded = [part for part in target.parts if part.words]
    table = "\n".join([f"step, {', '.join(names)}", *(f"{step}{f', {true_value}' * len(names)}" for step in range(9))])
    lists = "\n".join(f"{part.name}: {', '.join(part.words)}" for part in worded)
    bullets = "\n".join(f"- {word}" for part in worded for word in part.words)
    prompt = f"{table}\n{lists}\nQuestion: What happened?\n{target.instruction}"
    for echo in (table, lists, bullets, target.instruction, prompt):
        assert target.score(target.read(echo) or ()) == 0
    assert target.read(f"{prompt}\n{target.right_reply}") == target.answer


def test_listing_every_candidate_earns_nothing():
    everything = [(meter, fault) for meter in METER.words for fault in METERS.parts[1].words]
    for between in ("\n", "; ", ", "):
        assert METERS.score(METERS.read(METERS.spell(everything).replace("\n", between))) == 0


@pytest.mark.parametrize("target", TARGETS)
def test_every_answer_is_read_back_from_its_spelling(target):
    dice = random.Random(14)

    def value(part):
        number = round(dice.uniform(-1, 1) * 10 ** dice.randrange(7), dice.randrange(4))
        return dice.choice(part.words) if part.words else number

    for _ in range(300):
        answer = tuple(dict.fromkeys(tuple(map(value, target.parts)) for _ in range(dice.randrange(6))))
        assert target.read(target.spell(answer)) == answer


@pytest.mark.parametrize("target", TARGETS)
def test_any_jumble_of_words_is_read_without_an_error(target):
    dice = random.Random(14)
    pieces = [word for part in target.parts for word in (part.name, *part.words)]
    pieces += [
        *',,,:;|()[]{}"?-\n\n',
        "or",
        "and",
        "not",
        "which",
        "->",
        "<-",
        "3",
        "-4.5",
        "1e999",
        "Answer:",
        "\u017f",
    ]
    for _ in range(1000):
        answer = target.read(" ".join(dice.choices(pieces, k=dice.randrange(25)))) or ()
        assert 0 <= target.score(answer) <= 1
        json.dumps(answer, allow_nan=False)


@pytest.mark.parametrize(
    "piece",
    [
        "[",
        '{"a":',
        "[[]",
        "1,",
        "9",
        " ",
        "\n",
        "| ",
        "a ",
        "auth, ",
        "auth or ",
        "Answer: ",
        "\\boxed{",
        LINES,
        "1+",
        "Check:\n",
        "Both 2\n",
    ],
)
def test_a_megabyte_of_odd_text_is_read_quickly(piece):
    start = time.process_time()
    SERVICES.read(piece * (1_000_000 // len(piece)))
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        (BOTH, 1),
        ([RESTART, ("gateway", "memory leak", 40.0)], 1),
        ([RESTART, ("gateway", "memory leak", 41.0)], 1 / 2),
        ([LEAK], 2 / 3),
        ([LEAK, LEAK], 2 / 3),
        ([*BOTH, ("cache", "restart", 9.0)], 4 / 5),
        ([*BOTH, ("auth", "restart", 90.0)], 2 / 5),
        ([], 0),
    ],
)
def test_the_score_is_f1_and_rival_claims_are_both_wrong(answer, score):
    assert SERVICES.score(answer) == pytest.approx(score)


@pytest.mark.parametrize("target", TARGETS)
def test_a_target_comes_back_from_storage_as_it_was(target):
    assert Findings.from_cells(target.cells()) == target


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_remark_that_names_subjects_is_no_part_of_the_list_after_it(gap):
    reply = f"I searched all windows and delays. A and B subtract yard.{gap}heater A, 18, 24, 2"
    assert HEATERS.read(reply) == (HEATER,)


@pytest.mark.parametrize(
    "reply",
    [
        "A memory leak in gateway at step 37 seems implausible.",
        "Excluded:\ngateway, memory leak, 37",
        "It may be a restart of gateway at step 37. Or it might be:\ngateway, memory leak, 37",
        "auth, restart, 50\n\n**Alternative:**\ngateway, memory leak, 37",
    ],
)
def test_a_denial_or_a_hedge_between_two_answers_earns_nothing(reply):
    assert SERVICES.score(SERVICES.read(reply) or ()) == 0


@pytest.mark.parametrize(
    ("reply", "score"),
    [("draught, 9", 1), ("room, draught, 9", 1), ("The room has a draught from step 9.", 1), ("attic, draught, 9", 0)],
)
def test_the_only_subject_on_offer_need_not_be_named(reply, score):
    target = Findings(ROOMS.answer, (Part("room", ("hall",)), *ROOMS.parts[1:]))
    assert target.score(target.read(reply)) == score


def test_of_a_table_with_its_working_the_last_column_for_a_part_is_read():
    reply = "| Source | Coefficient | Change in mean | Contribution |\n|---|---|---|---|\n| tv | 8 | -5 | -40 |"
    assert MEDIA.read(reply) == (("tv", -40),)
