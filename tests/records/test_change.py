import pytest

from tsreason.records.targets.change import Change


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("-3", -3),
        ("3 hours earlier", -3),
        ("Answer: 3 hours before.", -3),
        ("It fell by 3.5 cm.", -3.5),
        ("A decrease of about 1,200", -1200),
        ("a 12.5% drop", -12.5),
        ("-3 (3 hours earlier)", -3),
        ("3 hours later", 3),
        ("+3 hours, as the first peak is earlier", 3),
        ("At first it fell by 2.\nAnswer: 2", 2),
        ("Series 1 is 3 cm lower than Series 2.", None),
        ("I cannot tell.", None),
    ],
)
def test_a_direction_in_words_is_a_sign(reply, expected):
    assert Change(0, 0).read(reply) == expected
