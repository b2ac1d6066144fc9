"""A very long literal is parsed in slices, and must read as it does whole."""

import pytest

from reviewer.languages.python import reader, tables
from reviewer.languages.python.parse import parse_native
from reviewer.model.unmeasurable import Unmeasurable
from tests.units.test_properties import placed

COUNT = 6_500
PADDING = "# " + "." * 200_000 + "\n"
NUMBERS = "".join(f"{n % 7}, " for n in range(COUNT))
ROWS = "".join(f"    ({n}, 'a, b]', -1.5),  # one, two\n" for n in range(COUNT))
ENTRIES = "".join(f'    "k{n}": [{n}, None],\n' for n in range(COUNT))


@pytest.mark.parametrize(
    ("code", "is_sliced"),
    [
        (f"TABLE = [{NUMBERS} True, 1.0, 1, f(x)]\n", True),
        (f"TABLE = {{{NUMBERS}}}\nOTHER: tuple[int, ...] = ({NUMBERS})\n", True),
        (f"def rows():\n    found = [\n{ROWS}]\n    return found\n", True),
        (f"TABLE = {{\n{ENTRIES} **more}}\n", True),
        (f"TEXT = '''\nTABLE = [{NUMBERS}]\n'''\n", False),
    ],
    ids=["list", "set and tuple", "rows in a function", "dict", "in a string"],
)
def test_it_reads_as_the_whole_file(code, is_sliced):
    source = f"{PADDING}{code}def after(): pass\n"
    lengths = []
    tables.parse_in_slices(source, lambda text: lengths.append(len(text)) or parse_native(text))
    assert (len(source) not in lengths) is is_sliced
    assert placed(reader.read(source.encode(), "a.py")) == placed(reader.read_whole(source.encode(), "a.py"))


def test_an_error_in_a_slice_keeps_its_line():
    source = f"{PADDING}TABLE = [\n{ROWS.replace('(100,', '(1x,')}]\n"
    with pytest.raises(Unmeasurable) as raised:
        reader.read(source.encode(), "a.py")
    assert raised.value.line == 103


def test_the_checks_read_what_stands_around_it_and_its_edit_is_not_one_of_types(repo):
    before = f"{PADDING}TABLE = [\n{ROWS}]\n"
    repo.change({"a.py": before}, {"a.py": before.replace("(100,", "(-100,")})
    assert not repo.review(tests=False).types_only
    repo.commit({"a.py": f"{before}LAST = TABEL[-1]\n"})
    (finding,) = repo.review(tests=False).findings
    assert (finding.check, finding.line) == ("undefined-name", COUNT + 4)


def test_a_string_in_it_is_no_comment(repo):
    rows = '    "x = 1  # placeholder implementation",\n' + ROWS
    repo.change({"a.py": f"{PADDING}TABLE = [\n{ROWS}]\n"}, {"a.py": f"{PADDING}TABLE = [\n{rows}]\n"})
    assert repo.review(tests=False).findings == ()


def test_every_case_of_a_test_is_read(repo):
    def with_cases(count):
        cases = "".join(f"        {n},\n" for n in range(count))
        decorator = f'@pytest.mark.parametrize(\n    "n",\n    argvalues=[\n{cases}    ],\n)\n'
        return {"test_a.py": f"import pytest\n{PADDING}{decorator}def test_a(n):\n    assert n >= 0\n"}

    assert repo.change(with_cases(5_999), with_cases(6_000)).review(tests=False).findings == ()
