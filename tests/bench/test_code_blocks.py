import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.bench.solvers.code_blocks import extract_code
from tests.support.quick import examples

DOCSTRING = 'def f():\n    """Use:\n\n    ```\n    f()\n    ```\n    """\n'


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("```python\na\n```\nUse:\n```python\nb\n```", "a\n"),
        ("```sh\npip install\n```\n```\noutput\n```\n```Py\na\n```", "a\n"),
        ("```text\nb\n```\n```\na\n```", "a\n"),
        ("```python\n```\n```python\na\n```", "a\n"),
        ("```python:solution.py\na\n```", "a\n"),
        ("``` python title=solution.py\r\na\r\n```\r\n", "a\n"),
        ("Here it is: ```python\na\n```", "a\n"),
        ("I use ``` to mark the code.\n```python\na\n```", "a\n"),
        ("1. Write:\n   ```python\n   if a:\n       b\n   ```", "if a:\n    b\n"),
        ("~~~python\na\n~~~", "a\n"),
        ("````python\n```\n````", "```\n"),
        (f"```python\n{DOCSTRING}```", DOCSTRING),
        ("<think>\n```python\ndraft\n```\n</think>\n```python\na\n```", "a\n"),
        ("```python\ndraft\n```\n</think>\n```python\na\n```", "a\n"),
        ("```python\na", "a\n"),
        ("<think>\n```python\ndraft\n```", None),
        ("```javascript\na\n```", None),
        ("def f(): pass", None),
        ("Call ```f()``` twice.", None),
        ("", None),
    ],
)
def test_the_first_fitting_block_is_taken(answer, code):
    assert extract_code(answer, "python") == code


def test_the_language_decides_what_fits():
    assert extract_code("```python\na\n```\n```ts\nb\n```", "typescript") == "b\n"


def test_a_block_that_was_cut_off_gives_way_to_no_other():
    assert extract_code("```\noutput\n```\n```python\ndef f(", "python", cut_off=True) is None


_plain = st.text(st.characters(exclude_characters="`~<\r\n"), max_size=20)
_code_lines = st.lists(_plain | st.sampled_from(["    ```", "a = '```'", "~~~", "\tb"]), max_size=6)


@st.composite
def answers(draw):
    """Prose, another language's block, our block, more prose; our code; and where its block closes."""
    code = "".join(f"{line}\n" for line in ["first = 1", *draw(_code_lines)])
    fence, indent = "`" * draw(st.integers(3, 5)), " " * draw(st.integers(0, 4))
    block = f"{fence}{draw(st.sampled_from(['python', 'py', 'Python3']))}\n{code}{fence}"
    start = f"{draw(_plain)}\n```sh\nls\n```\n" + "\n".join(indent + line for line in block.split("\n"))
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    start = start.replace("\n", newline)
    return start + newline + draw(_plain), code, len(start)


@settings(deadline=None, max_examples=examples(100))
@given(answers())
def test_any_code_comes_back_exactly(case):
    answer, code, _ = case
    assert extract_code(answer, "python") == code


@settings(deadline=None, max_examples=examples(100))
@given(answers())
def test_an_answer_cut_off_anywhere_gives_the_whole_code_or_nothing(case):
    answer, code, closed_at = case
    for length in range(len(answer) + 1):
        assert extract_code(answer[:length], "python", cut_off=True) == (
            code if length >= closed_at else None
        )


@settings(deadline=None, max_examples=examples(300))
@given(
    st.lists(
        st.sampled_from(["```", "```python\n", "\n```\n", "~~~", "\n", "\r\n", "  ", "<think>", "</think>"])
        | st.text(max_size=5)
    ).map("".join),
    st.booleans(),
)
def test_any_text_gives_nothing_or_lines_of_its_own(answer, cut_off):
    code = extract_code(answer, "python", cut_off)
    assert code is None or (code.strip() and all(line.strip() in answer for line in code.split("\n")))
