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
        ("Series 1 is 3 cm lower than Series 2.", 3),
        ("Series 2 is 3 cm lower than Series 1.", -3),
        ("Series 1 is 3 cm higher than Series 2.", -3),
        ("65 minutes sooner", -65),
        ("It dropped 17 km/h after the change.", -17),
        ("It is 17 km/h higher than before the change: Answer: 17", 17),
        ("Down 17 km/h", -17),
        ("Answer: 17 (decrease)", -17),
        ("It decreased by approximately 17 mg/l.", -17),
        ("Series 2 is lower by 17 mg/l.", -17),
        ("The largest came 54 hours prior to the smallest.", -54),
        ("It rose by 14 km/h (a decrease would be negative).", 14),
        ("The mean before the change is exceeded by 14.", 14),
        ("Series 1: 512\nSeries 2: 495\n\nThe change is -17 posts.", -17),
        ("**Series 1** = 512\n**Series 2** = 495\n495 - 512 = -17", -17),
        ("2018-12-17 10:00: 512\n2018-12-18 10:00: 495\nDifference: -17", -17),
        ("I cannot tell.", None),
    ],
)
def test_a_direction_in_words_is_a_sign(reply, expected):
    assert Change(0, 0).read(reply) == expected
