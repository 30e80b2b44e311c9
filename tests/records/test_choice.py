import random

import pytest

from tsreason.records.replies import visible
from tsreason.records.targets.choice import read_choice

NUMBERS = ("14", "4", "-4", "4.5")
WORDS = ("A heater broke down", "A window was left open", "The sensor stuck", "The sensor stuck, then recovered")
DATES = ("2021-03-04", "2021-03-14 13:00", "2021-04-04", "2021-05-01")
DEGREES = ("56.0 °C", "57.4 °C", "61.0 °C", "65.3 °C")
YES_NO = ("Yes", "No")

B_AMONG_NUMBERS = [
    *("B", "b", " B\n", "B.", "B)", "(B)", "(b)", "b)", "b.", "[B]", "{B}", "<B>", '"B"', "'B'", "\u201cB\u201d", "B:"),
    *("**B**", "*B*", "__B__", "`B`", "```\nB\n```", "```text\nB\n```", "**B.**", "**(B)**", "# B", "> B", "- B"),
    *("$B$", "$$B$$", r"\(B\)", r"\boxed{B}", r"$\boxed{B}$", r"\boxed{\text{B}}", r"\boxed{\textbf{(B)}}"),
    *(r"\[ \boxed{B} \]", r"$\mathbf{B}$", r"\boxed{4}", r"\boxed{\text{B. 4}}", "<b>B</b>", "\uff22", "\uff08B\uff09"),
    *("B. 4", "B) 4", "(B) 4", "B: 4", "B - 4", "B (4)", "**B. 4**", "4", "4.", "**4**", "4 (B)", "B!", "B<|im_end|>"),
    *("Answer: B", "answer: b", "ANSWER: B", "Answer:B", "Answer : B", "Answer - B", "Answer = B", "Answer B"),
    *(
        "Answer:\nB",
        "Answer:\n\n**B**",
        "**Answer:** B",
        "**Answer**: B",
        "**Answer: B**",
        "### Answer\nB",
        "Answer: (B)",
    ),
    *("Answer: $B$", "Answer: B. 4", "Answer: 4", "Answer: Option B", "Final answer: B", "Final Answer: [B]"),
    *("The answer is B", "The answer is B.", "The answer is: B", "The answer is (b).", "The answer is option B."),
    *("The correct answer is B) 4.", "The correct option is B", "The best choice is B.", "The answer would be B."),
    *("My answer is B", "The answer is probably B.", "The answer is 4.", "The answer to the question is B."),
    *(r"The final answer is $\boxed{B}$.", "Option B", "option b", "Choice B", "Choice: B", "Option: B", "Option (B)"),
    *("I choose B.", "I would pick B", "I'll go with B.", "I\u2019d say B.", "I think it's B.", "It is B", "So, B."),
    *("B is correct.", "B is the correct answer.", "Option B is right.", "B, because the peak is low."),
    *("B because the peak is low.", "B\n\nThe peak is low.", "B.\nExplanation: 14 is never reached."),
    *("The peak is low.\n\nB", "The peak is low.\n\n**B. 4**", "The peak is low. Therefore, B.", "The peak is 4."),
    *("The peak is low, which matches option B.", '{"answer": "B"}', '```json\n{"answer": "B", "why": "not A"}\n```'),
    *("{'choice': 'B'}", '{"final_answer": "B"}', "<answer>B</answer>", "<answer>\nB\n</answer>", "答案\uff1aB"),
    *("La respuesta es B.", "Answer: A\nWait, I misread it.\nAnswer: B", "The answer is C. No, the answer is B."),
    *("Answer: A. Actually, it's B.", "Answer: C\nCorrection: B", "Answer: B\nI hope this answer is helpful!"),
    *("The answer is not A. The answer is B.", "A is wrong, and B is correct.", "It is not A. Answer: B"),
    *("Answer: B\nA is too high, and C is negative.", "Answer: B, a low peak.", "Answer: B and I am sure of it."),
    *("A. 14: too high\nB. 4: fits\nC. -4: negative\nD. 4.5: close\nAnswer: B", "A. 14\nB. 4\nC. -4\nD. 4.5\n\nB"),
    *("<think>Answer: A</think>B", "<think>\nMaybe C.\n</think>\n\nAnswer: B", "The answer is A?</think>B"),
    *("<thinking>A</thinking>The answer is B.", "[THINK]C[/THINK]B", "Answer: B<think>Or is the answer A?</think>"),
    *("<|channel|>analysis<|message|>Answer: A<|end|><|channel|>final<|message|>B", "Answer: B\r\n"),
    *("I can't be sure, but my guess is B.", "Answer: B\nIf the answer is A, the peak would be higher."),
    *("Answer: B (not A)", "The answer is B, not C.", "Answer: B. Option A is incorrect.", "Answer:\u00a0B"),
]
B_AMONG_NUMBERS += [
    *("The closest option is B.", "The most likely cause is B.", "Sure! B", "→ B", "Ans: B", "That corresponds to B."),
    *("It doesn't rise so the answer is B", "The answer is B; C is too low.", "B\n\nThe maximum was 14."),
    "The correct answer is:\n\nB. 4\n\nWhy not the others:\nA. too high\nC. too low",
]
NONE_AMONG_NUMBERS = [
    *("Let me look. The first value is 14, then", "The answer is A, B, C, or D.", "Answer with A, B, C or D"),
    *("", "  \n", "Don't know", "I don't know.", "I cannot answer that.", "I'm sorry, but I can't help with that."),
    *("None of the above", "Answer: none of these", "Answer: N/A", "N/A", "E", "Answer: E", "Answer:", "The answer is"),
    *("A or B", "A/B", "B, C", "A and C", "Answer: A or B", "Answer: (B) or (C)", "Either B or C.", "4 or 14"),
    *("The answer is either A or B.", "Both A and B are correct.", "A\nB\nC\nD", "A. 14\nB. 4\nC. -4\nD. 4.5", "ABCD"),
    *("B. 14", "Answer: B. 14", "Not B.", "The answer is not B.", "B is wrong.", "It is not 4.", "Is it B?", "B?"),
    *("A series like this is hard to read.", "A peak is visible.", "Answer: A peak is visible.", "a lot", "Because"),
    *("Data is missing.", "It reached 25 °C.", "44", "4.55", "0.4", "1,4", "I see.", "As an AI, I can't see it."),
    *("<think>The answer is B", "<think>Answer: B</think>", "Answer: B<think>Hm, wait", "__import__('os').getcwd()"),
    *("Answer: B\nOn reflection, the answer is unknown.", "Answer: B. Wait, the answer is not B.", "D'oh"),
    *("I don't think the answer is B.", "Option A and option C both fit.", "e.g. a peak", "Answer: B-tree"),
    *("Answer:\nA. 14\nB. 4\nC. -4\nD. 4.5", "The values are 3 14 4 9", "I can rule out option B."),
]
UNITS_AND_SUPPOSITIONS = [
    *("Please give the temperatures (C).", "Could you send the outdoor readings (C).", "I need the temperature (C)."),
    *("The series shows the current (A).", "If it fell, the answer would be D.", "The answer would be A if it rose."),
    "If it rose, the answer is A. If it fell, the answer is B.",
]
C_BESIDE_A_SUPPOSITION = [
    *("C\nIf it rose, the answer would be A.", "C\n\nIf it had risen, the answer is A.", "C. Otherwise it would be A."),
    *("Answer: C\nHad the gap been filled, the answer would be D.", "C\nThe answer would be A if it rose."),
    *("If the peak is in May, the answer is C.", "If I had to guess, the answer would be C.", "The answer would be C."),
    "If it rose, the answer would be A. It fell, so the answer is C.",
]
B_BESIDE_A_DISTRACTOR = [
    *("The answer is D. No, I misread it. It is B.", "Answer: A\nBut the peak is later, so it should be B."),
    "B. 57.4 °C\n\nQuestion: When is the low?\nA. May\nB. June\nAnswer: A",
    *("The answer is B. Answer D would be the maximum.", "Answer: B\nNote: answer A is a distractor."),
    *("Answer: B. An easy mistake is to answer C.", "B is right. A tempting answer is D, but that is later."),
    *("The answer is B. One might think the answer is A.", "I first thought the answer is D, but it is actually B."),
    *('{"answer": "B", "why": "The naive answer is C"}', "The answer is D.\nNo, let me count again.\n**B**"),
    *("<seed:think>The answer is A.</seed:think>B", "analysisThe answer is A.assistantfinalB", "Answer B is correct."),
]
OTHERS = [
    *(
        (reply, NUMBERS, 0)
        for reply in ("A", "a", "A.", "Answer: A", "A is correct", "A because it peaks", "14", "A 14")
    ),
    *((reply, NUMBERS, 2) for reply in ("-4", "\u22124", "Answer: -4", "The answer is -4.", "The low is -4.")),
    *((reply, NUMBERS, 3) for reply in ("4.5", "Answer: 4.5.", "D. 4.5")),
    *(
        (reply, WORDS, 1)
        for reply in ("A window was left open", "a window was left open.", "B. A window was left open")
    ),
    ("Answer: A window was left open", WORDS, 1),
    ("I think a window was left open.", WORDS, 1),
    ("A. A heater broke down", WORDS, 0),
    ("The sensor stuck", WORDS, 2),
    ("The sensor stuck, then recovered.", WORDS, 3),
    ("Most likely the sensor stuck, then recovered", WORDS, 3),
    ("A door was left open", WORDS, None),
    ("A. A window was left open", WORDS, None),
    ("A heater broke down or a window was left open.", WORDS, None),
    ("It is unlikely that a heater broke down.", WORDS, None),
    ("2021-03-14 13:00", DATES, 1),
    ("It starts on 2021-04-04.", DATES, 2),
    ("2021-03-05", DATES, None),
    ("Yes", YES_NO, 0),
    ("No.", YES_NO, 1),
    ("Yes, it rises.", YES_NO, 0),
    ("No, it does not.", YES_NO, 1),
    ("Answer: no", YES_NO, 1),
    ("No idea.", YES_NO, None),
    ("Answer: no idea", YES_NO, None),
    ("C", YES_NO, None),
    *((reply, DEGREES, 1) for reply in ("57.4 °C", "57.4", "Answer: 57.40", "The answer is 57.4°C.", "B) 57.4 °C")),
    *((reply, DEGREES, None) for reply in ("57", "57.4 °F", "57.4 or 56", "57.4 is too high")),
    ("<|channel>thought\nAnswer: A<channel|>B<turn|>", NUMBERS, 1),
    ("<|channel>thought\nAnswer: A", NUMBERS, None),
    ("B<end_of_turn>", NUMBERS, 1),
    ("None of the above", ("1", "2", "None of the above"), 2),
    *((reply, DEGREES, None) for reply in UNITS_AND_SUPPOSITIONS),
    *((reply, DEGREES, 2) for reply in C_BESIDE_A_SUPPOSITION),
    ("The peak temperature is 61.0 °C (C).", DEGREES, 2),
    ("Please note that the answer is C.", DEGREES, 2),
    ("If the pump fails", ("If the pump fails", "If the valve sticks"), 0),
    *((reply, DEGREES, 1) for reply in B_BESIDE_A_DISTRACTOR),
    *((reply, DEGREES, None) for reply in ("I cannot confirm that the answer is B.", 'Write it like "Answer: A".')),
    ("Answer: The sensor stuck and then recovered", WORDS, 3),
    ("Answer: The sensor stuck and then failed", WORDS, None),
    ("A", ("B", "A"), 0),
    ("Answer: A", ("B", "A"), 0),
    ("7", ("7", "7", "8"), None),
    ("I", tuple("qrstuvwxyz"), 8),
    ("I am not sure.", tuple("qrstuvwxyz"), None),
]
TABLE = [
    *((reply, NUMBERS, 1) for reply in B_AMONG_NUMBERS),
    *((reply, NUMBERS, None) for reply in NONE_AMONG_NUMBERS),
    *OTHERS,
]


@pytest.mark.parametrize(("reply", "options", "choice"), TABLE)
def test_a_reply_is_read_as_a_person_would_read_it(reply, options, choice):
    assert read_choice(reply, options) == choice


def test_any_text_gives_an_option_or_nothing():
    rng = random.Random(0)
    pieces = [piece for reply, _, _ in TABLE for piece in (reply, *reply.split(" "))]
    for _ in range(2000):
        options = rng.choice([NUMBERS, WORDS, YES_NO, ("", "(")])
        assert read_choice(" ".join(rng.choices(pieces, k=4)), options) in (None, *range(len(options)))


def test_the_end_of_a_very_long_reply_is_read():
    assert read_choice("The answer is " * 5000 + "(" * 50_000 + "\nAnswer: B", NUMBERS) == 1


def test_think_blocks_are_removed_and_an_unclosed_one_is_incomplete():
    assert visible("a<think>b</think>c").split() == ["a", "c"]
    assert visible("<think>b") is None
