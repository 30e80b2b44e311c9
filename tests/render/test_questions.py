from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from own_items import shown_numbers, write_items
from PIL import Image

import tsreason
from tsreason.errors import InputError
from tsreason.io.store.columns import make_dataset
from tsreason.io.store.shards import as_one_shard
from tsreason.options.evaluation import Style
from tsreason.records import Channel, Item, Series, Texts, Traits
from tsreason.records.targets.choice import Choice
from tsreason.render import examples
from tsreason.render.plot import plot
from tsreason.render.questions import Prompter
from tsreason.tasks.selection import select

VALUES = np.array([1.5, -2.0, 3.0, 10.5, 7.0, 0.5, 4.0, 8.0])
POND = Series(
    "s", (Channel(VALUES, unit="cm", decimals=1),), "a pond's level", "2024-02-27", "D", Texts(caption="Rain.")
)


def like_the_pond(id, values, **fields):
    return replace(POND, id=id, channels=(replace(POND.channels[0], values=values),), **fields)


TWIN = like_the_pond("t", VALUES + 100, texts=Texts(caption="A flood."))
ITEM = Item("i", "qa", "peak", "i", ("s",), Choice(("Early", "Late,\nvery late"), 1), question="When is the peak?")
PAIR = replace(ITEM, id="p", task="whatif", series_ids=("s", "t"))
DATA = make_dataset("d", [POND, TWIN], [ITEM, PAIR])


def prompt(item=ITEM, condition="series", data=DATA, pool=None, **style):
    shown = (
        examples.choose(select(as_one_shard(pool), split="train").parts(), pool.name, [data], style["shots"])
        if pool
        else None
    )
    return Prompter(data, Style(**style), shown).prompt(item, condition)


def test_the_default_prompt_keeps_every_value_sign_and_unit_and_ends_with_the_question():
    found = prompt()
    assert found.prefix == (
        "Answer the question about the time series with one letter.\n\n"
        "Setting: a pond's level (cm), every day from 2024-02-27.\n\n"
        "Series (until 2024-03-05):\n1.5 -2.0 3.0 10.5 7.0 0.5 4.0 8.0\n\n"
    )
    assert found.question == "Question: When is the peak?\nA. Early\nB. Late, very late\nAnswer:"


@pytest.mark.parametrize(
    ("rendering", "expected"),
    [
        ("rows", "(time, value):\n2024-02-27, 1.5\n2024-02-28, -2.0\n2024-02-29, 3.0\n2024-03-01, 10.5\n"),
        ("digits", "each value times 10, until 2024-03-05):\n1 5 , - 2 0 , 3 0 , 1 0 5 , 7 0 , 5 , 4 0 , 8 0\n"),
        ("both", "The image plots the series.\n\nSeries (until 2024-03-05):\n1.5 -2.0"),
    ],
)
def test_other_renderings_keep_the_unit_and_state_their_scale(rendering, expected):
    found = prompt(rendering=rendering)
    assert expected in found.prefix and "(cm)" in found.prefix
    assert len(found.images) == (rendering == "both")


def test_a_long_series_is_never_thinned_or_cut():
    values = np.arange(5000) / 4
    assert (
        shown_numbers(prompt(data=make_dataset("d", [Series("s", (Channel(values),))], [ITEM])).text) == values.tolist()
    )


def test_a_plot_replaces_the_numbers_and_is_absent_when_blind():
    found = prompt(rendering="plot")
    assert "10.5" not in found.text and Image.open(BytesIO(found.images[0])).format == "PNG"
    assert prompt(condition="blind", rendering="plot") == prompt(condition="blind")


def test_a_plot_shows_a_lone_reading_between_gaps_and_treats_a_unit_as_text():
    def drawn(lone):
        values = np.r_[np.linspace(0, 1, 200), np.nan, lone, np.nan, np.linspace(0, 1, 200)]
        return plot([[Channel(values, unit=r"$\oops$")]], ["Series"], [str(step) for step in range(403)], "Step")

    assert drawn(0.3) == drawn(0.3) != drawn(0.6)


def test_blind_and_caption_show_no_values():
    blind, caption = prompt(PAIR, "blind").text, prompt(PAIR, "caption").text
    assert "pond" in blind and "Rain" not in blind and "10.5" not in blind + caption
    assert "Description of series 1: Rain.\n\nDescription of series 2: A flood." in caption


@pytest.mark.parametrize("rendering", ["values", "rows", "digits"])
def test_a_bare_item_shows_no_setting_unit_or_dates(rendering):
    text = prompt(replace(ITEM, bare=True), rendering=rendering).text
    assert not any(word in text for word in ("pond", "cm", "2024", "day", "Setting"))


def test_shuffling_keeps_the_values_the_shared_prefix_and_a_twin_in_step():
    first, second = prompt(condition="shuffled"), prompt(replace(ITEM, id="j", question="Why?"), "shuffled")
    order = shown_numbers(first.text)
    assert first.prefix == second.prefix
    assert order != VALUES.tolist() and sorted(order) == sorted(VALUES)
    assert shown_numbers(prompt(PAIR, "shuffled").text) == [value + 100 for value in order]


def test_template_syntax_in_an_item_stays_text():
    assert "{{ 7 * 7 }} <b>" in prompt(replace(ITEM, question="{{ 7 * 7 }} <b>")).question


def test_a_users_template_is_cut_before_its_question(tmp_path):
    (path := tmp_path / "mine.j2").write_text(
        "{{ series }}\n{{ question }}{% for l, o in choices %} {{ l }}{% endfor %}"
    )
    found = prompt(template=path)
    assert (shown_numbers(found.prefix), found.question) == (VALUES.tolist(), "When is the peak? A B")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{{ question }}{{ options }}", "never uses `shown` or `series`"),
        ("{{ series[:20] }}{{ question }}{{ options }}", "leaves out `series`"),
        ("{{ shown }}{{ question }}{{ options }}{{ answer }}", "'answer' is undefined"),
        ("{{ shown }}{{ question }}{{ options }}{{ shown.__class__.__mro__ }}", "SecurityError"),
        ("{{ shown }}{{ question }}{{ options }}{% include '../pyproject.toml' %}", "TemplateNotFound"),
        ("\n{% if %}", "line 2"),
    ],
)
def test_a_template_cannot_drop_the_series_see_the_key_or_leave_the_sandbox(tmp_path, source, words):
    (path := tmp_path / "mine.j2").write_text(source)
    with pytest.raises(InputError, match=words):
        prompt(template=path)


def test_examples_come_from_the_train_split_vary_their_answer_and_follow_the_condition():
    series = [like_the_pond(f"e{n}", VALUES + n) for n in range(9)]
    items = [
        replace(
            ITEM,
            id=f"e{n}",
            series_ids=(f"e{n}",),
            question=f"Q{n}",
            target=replace(ITEM.target, answer=int(n == 4)),
            traits=Traits(split=split),
            evidence="So.",
        )
        for n, split in enumerate(["train"] * 5 + ["test"] * 4)
    ]
    asked = {"data": make_dataset("d", [POND], [ITEM]), "pool": make_dataset("pool", series, items)}
    assert all(f"Q{n}" in prompt(shots=4, **asked).prefix for n in range(1, 5))  # Q0 has the scored numbers
    two = prompt(shots=2, reasoning=True, **asked).prefix
    assert "So.\nAnswer: A" in two and "So.\nAnswer: B" in two
    blind = prompt(condition="blind", shots=2, reasoning=True, **asked).text
    assert "Series" not in blind and "So." not in blind
    with pytest.raises(InputError, match=r"needs 5 qa items \(choice\) from the train split"):
        prompt(shots=5, **asked)


def test_the_setting_names_a_step_of_business_days(tmp_path):
    items = write_items(tmp_path / "items.jsonl", start="2024-01-01", freq="B")
    tsreason.prompts(items, out=tmp_path / "prompts.jsonl")
    assert "every business day from 2024-01-01" in (tmp_path / "prompts.jsonl").read_text()


def test_a_start_at_midnight_is_spelled_as_finely_as_the_other_times():
    data = make_dataset("d", [replace(POND, freq="500ms")], [ITEM])
    assert "from 2024-02-27 00:00:00.000." in prompt(data=data).text
