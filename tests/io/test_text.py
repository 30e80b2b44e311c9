import pytest

from tsreason.errors import InputError
from tsreason.io.text import read_text, read_yaml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_usual_encodings_and_line_ends_give_the_same_text(tmp_path, encoding):
    (tmp_path / "t").write_bytes("Café €5\r\nMüller\rend".encode(encoding))
    assert read_text(tmp_path / "t") == "Café €5\nMüller\nend"


def test_accents_are_composed(tmp_path):
    (tmp_path / "t").write_bytes("Cafe\u0301 断".encode())
    assert read_text(tmp_path / "t") == "Caf\u00e9 断"


def test_an_absent_or_oversized_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_text(tmp_path / "t")
    (tmp_path / "t").write_text("four")
    with pytest.raises(InputError, match="too large"):
        read_text(tmp_path / "t", limit=3)


def test_yaml_may_use_aliases_and_merges(tmp_path):
    (tmp_path / "t").write_text("a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\n")
    assert read_yaml(tmp_path / "t") == {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: 2\na: 3\n", "line 3.*'a' is given twice"),
        ("a:\n\tb: 1\n", "line 2.*not tabs"),
        ("[" * 40 + "]" * 40, "nested more than"),
        ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases are expanded"),
        ("a: &a [*a]", "inside itself"),
        ("a: !!python/name:os.getcwd", "not valid YAML"),
        ("a: 2024-02-30", "not valid YAML"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_yaml_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_yaml(tmp_path / "t")
