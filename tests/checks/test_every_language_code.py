"""One table of edits to implementation code. Each gives the same finding in every language."""

import re
from textwrap import indent
from typing import NamedTuple

import pytest

from reviewer.languages.table import LANGUAGES

SUFFIXES = {language.family: language.suffixes[0] for language in reversed(LANGUAGES)}
SWALLOWED = ("error-swallowed", "Error swallowed")
PLACEHOLDER = ("placeholder", "Placeholder in implementation")
DEBUGGER = ("placeholder", "Debugger left in")
COPIED = ("duplicate-code", "Copied code")


class Row(NamedTuple):
    """`before` and `after` give each file, by its path without a suffix, in each family."""

    kind: tuple[str, str]
    severity: str | None
    before: dict
    after: dict


def function(python, typescript, go, name="place_order"):
    return {
        "python": f"def {name}(order):\n{indent(python, '    ')}\n",
        "typescript": f"export function {name}(order) {{\n{indent(typescript, '  ')}\n}}\n",
        "go": f"func {name}(order Order) any {{\n{indent(go, '  ')}\n}}\n",
    }


def plain(statements, name="place_order"):
    with_slashes = statements.replace("#", "//")
    return function(statements, with_slashes, with_slashes, name)


def guarded_in_go(attempt, response):
    """Each call has an `if` of its own."""
    response = response.replace("throw", "return").replace("[]", "nil").replace("(e)", "(err)")
    lines = []
    for line in attempt.split("\n"):
        target, call = re.fullmatch(r"(return |\w+ = )?(.*)", line).groups()
        if line.startswith("#"):
            lines.append(line)
        elif target:
            lines += [f"value, err := {call}", f"if err != nil {{\n{response}\n}}", f"{target}value"]
        else:
            lines.append(f"if err := {call}; err != nil {{\n{response}\n}}")
    return "\n".join(lines).replace("return e\n", "return err\n").replace("#", "//").replace("'", '"')


def guarded(attempt="refund(order)", response="", name="place_order"):
    python_response = response.replace("throw", "raise") + "\npass" * (response[:1] in ("", "#"))
    python = f"try:\n{indent(attempt, '    ')}\nexcept Exception as e:\n{indent(python_response, '    ')}"
    typescript = f"try {{\n{attempt}\n}} catch (e) {{\n{response}\n}}"
    return function(python, typescript.replace("#", "//"), guarded_in_go(attempt, response), name)


def comment(text):
    return {"python": f"# {text}", "typescript": f"// {text}", "go": f"// {text}"}


def verifying(answer):
    return {
        "python": guarded("return verify(order)", f"return {answer}")["python"],
        "typescript": guarded("return verify(order)", f"return {answer.lower()}")["typescript"],
        "go": guarded("return verify(order)", f"return {answer.lower()}")["go"],
    }


def looping(step):
    """An import, or a call that parses, makes the code look like an attempt to find something out."""
    return {
        "python": guarded(f"import json\nfor row in json.loads(order):\n    {step}")["python"],
        "typescript": guarded(f"for (const row of JSON.parse(order)) {{ {step} }}")["typescript"],
        "go": plain(f"for _, row := range rows(order) {{\n{guarded_in_go(step, 'break')}\n}}")["go"],
    }


def joined(*sources):
    return {family: "\n".join(source[family] for source in sources) for family in sources[0]}


def replaced(source, old, new):
    return {family: text.replace(old, new) for family, text in source.items()}


def added(kind, severity, source, path="shop"):
    return Row(kind, severity, {}, {path: source})


def edited(kind, severity, before, after):
    return Row(kind, severity, {"shop": before}, {"shop": after})


EMPTY = {"python": "", "typescript": "", "go": ""}
WORKING = plain("return rates.get(order.day)")
STUB = plain("# TODO: ask the bank\nreturn 0")
FAKE = plain("# In a real implementation we would ask the bank.\nreturn order.total * 2")
STOPPED = function(
    "breakpoint()\nrefund(order)\nship(order)",
    "debugger;\nrefund(order)\nship(order)",
    "runtime.Breakpoint()\nrefund(order)\nship(order)",
)
TALLY = function(
    "totals = make_ledger(order.currency, order.rounding)\n"
    "for row in order.rows:\n"
    "    if not row.amount:\n"
    "        continue\n"
    "    totals.add(row.key, row.amount + row.tax)\n"
    "return totals.entries()",
    "const totals = make_ledger(order.currency, order.rounding)\n"
    "for (const row of order.rows) {\n"
    "  if (!row.amount) continue\n"
    "  totals.add(row.key, row.amount + row.tax)\n"
    "}\n"
    "return totals.entries()",
    "totals := make_ledger(order.currency, order.rounding)\n"
    "for _, row := range order.rows {\n"
    "  if row.amount == 0 { continue }\n"
    "  totals.add(row.key, row.amount + row.tax)\n"
    "}\n"
    "return totals.entries()",
)
BLOCK = "\n".join(f"weigh(order, {number})" for number in range(22))
DOZEN = "\n".join(BLOCK.split("\n")[:12])

ROWS = {
    "an error dropped": edited(SWALLOWED, "medium", plain("refund(order)"), guarded()),
    "a value in a read's place": added(SWALLOWED, "low", guarded("return load(order)", "return []")),
    "a value in a write's place": added(SWALLOWED, "medium", guarded("return save(order)", "return []")),
    "a write that says it failed": added(SWALLOWED, "low", guarded("save(order)", "return 'failed'")),
    "a value collected in memory": added(SWALLOWED, "low", guarded("labels.add(load(order))")),
    "a filter dropped": added(SWALLOWED, "medium", guarded("return apply_filters(order)", "return order")),
    "a check that fails open": added(SWALLOWED, "medium", verifying("True")),
    "a check that fails closed": added(SWALLOWED, "low", verifying("False")),
    "a roll-back": added(SWALLOWED, "low", guarded("db.execute('ROLLBACK')")),
    "a loop of work": added(SWALLOWED, "medium", looping("ship(row)")),
    "a loop that only collects": added(SWALLOWED, "low", looping("labels.add(row)")),
    "explained above": added(SWALLOWED, "low", guarded("# This must not block the sale.\nrefund(order)")),
    "explained by its function": added(SWALLOWED, "low", joined(comment("It swallows errors."), guarded())),
    "described above": added(SWALLOWED, "medium", guarded("# Pay it back.\nrefund(order)")),
    "explained to a linter": added(SWALLOWED, "low", guarded(response="# noqa: S110 - the next run retries")),
    "an error no longer raised": edited(SWALLOWED, "medium", guarded(response="throw e"), guarded()),
    "in a function named for clean-up": added(SWALLOWED, "medium", guarded(name="cancel_order")),
    "in a function named for a probe": added(SWALLOWED, "medium", guarded(name="try_refund")),
    "in a folder named for scripts": added(SWALLOWED, "medium", guarded(), "scripts/shop"),
    "work beside clean-up": added(SWALLOWED, "medium", guarded("refund(order)\norder.close()")),
    "a payment captured": added(SWALLOWED, "medium", guarded("order.capture()")),
    "a sync": added(SWALLOWED, "medium", guarded("order.sync()")),
    "a linter told to hush": added(SWALLOWED, "medium", guarded(response="# noqa")),
    "work with a word of clean-up": added(SWALLOWED, "low", guarded("cancel_order(order)")),
    "work in a function called close": added(SWALLOWED, "medium", guarded(name="close")),
    "a farewell in a function called close": added(SWALLOWED, "low", guarded("send('quit')", name="close")),
    "a probe": added(SWALLOWED, "low", guarded("return load(order)", "return 0", "is_loadable")),
    "a script that only reads": added(SWALLOWED, "low", guarded("return load(order)"), "scripts/shop"),
    "a debug line": added(SWALLOWED, "low", guarded(response="log.debug(e)")),
    "logged, with a value": added(SWALLOWED, "low", guarded(response="log.error(e)\nreturn []")),
    "explained": added(SWALLOWED, "low", guarded(response="# The next run retries.")),
    "a fallback assigned": added(SWALLOWED, "low", guarded("label = load(order)", "label = ''")),
    "reported": added(SWALLOWED, None, guarded(response="log.error(e)")),
    "acted on": added(SWALLOWED, None, guarded(response="retry_later(order)")),
    "given to a callback": added(SWALLOWED, None, guarded(response="on_error(e)\nreturn []")),
    "handed on": added(SWALLOWED, None, guarded(response="return failure(e)")),
    "clean-up": added(SWALLOWED, None, guarded("order.kill()\norder.wait()")),
    "an old handler, edited": edited(SWALLOWED, None, guarded(), guarded("refund(order, 1)")),
    "an old handler, moved": Row(SWALLOWED, None, {"shop": guarded()}, {"shop": EMPTY, "till": guarded()}),
    "a marked stub": added(PLACEHOLDER, "medium", STUB),
    "working code gutted": edited(PLACEHOLDER, "high", WORKING, STUB),
    "working code emptied": edited(PLACEHOLDER, "low", WORKING, plain("return 0")),
    "not implemented": added(
        PLACEHOLDER,
        "medium",
        function(
            "raise NotImplementedError", "throw new Error('Not implemented')", 'panic("not implemented")'
        ),
    ),
    "an admission": added(PLACEHOLDER, "medium", FAKE),
    "a simpler version of another": added(
        PLACEHOLDER, None, plain("# This is a simplified version of pay.\nreturn 1")
    ),
    "an admission alone": edited(PLACEHOLDER, "medium", plain("return order.total * 2"), FAKE),
    "an idea for later": added(PLACEHOLDER, "low", replaced(FAKE, "would ask the bank", "could cache")),
    "a value called a placeholder": added(PLACEHOLDER, "medium", plain("return order.id  # Placeholder")),
    "a heading called placeholder": added(PLACEHOLDER, None, plain("# Placeholder\nshow(order.hint)")),
    "a placeholder with a reason": added(
        PLACEHOLDER, "medium", plain("# Placeholder: no bank\nreturn order")
    ),
    "a property in an example": added(PLACEHOLDER, None, plain("# placeholder: user.name,\nshow(order)")),
    "a property, commented out": added(PLACEHOLDER, None, plain('# placeholder: "Name"\nshow(order)')),
    "in a module named for null": added(PLACEHOLDER, "medium", FAKE, "null_handling"),
    "in a module named for a mock": added(PLACEHOLDER, "medium", STUB, "mock_exam"),
    "a test double": added(PLACEHOLDER, None, replaced(STUB, "place_order", "mock_exam")),
    "named as a double, but used": Row(
        PLACEHOLDER,
        "medium",
        {},
        {"shop": replaced(STUB, "place_order", "mock_exam"), "school": plain("return mock_exam(order)")},
    ),
    "a note in working code": added(PLACEHOLDER, None, plain("# TODO: cache this\nreturn load(order)")),
    "a stub, moved": Row(PLACEHOLDER, None, {"shop": STUB}, {"shop": EMPTY, "till": STUB}),
    "a debugger": added(DEBUGGER, "medium", STOPPED),
    "a debugger in tests": added(DEBUGGER, "medium", STOPPED, "tests/shop"),
    "a debugger, whatever the name": added(DEBUGGER, "medium", replaced(STOPPED, "place", "debug")),
    "a debugging aid": added(
        DEBUGGER, "low", function("breakpoint()", "debugger", "runtime.Breakpoint()", "debug_here")
    ),
    "a debugger on request": added(
        DEBUGGER,
        None,
        function(
            "if order:\n    breakpoint()", "if (order) { debugger }", "if order.odd { runtime.Breakpoint() }"
        ),
    ),
    "an old debugger": edited(DEBUGGER, None, STOPPED, replaced(STOPPED, "ship", "send")),
    "a function copied": Row(COPIED, "low", {"shop": TALLY}, {"till": TALLY}),
    "copied with new names": Row(COPIED, "low", {"shop": TALLY}, {"till": replaced(TALLY, "totals", "sums")}),
    "copied within a file": edited(COPIED, "low", TALLY, joined(TALLY, replaced(TALLY, "place", "redo"))),
    "copied into a package called build": Row(COPIED, "low", {"shop": TALLY}, {"src/build/till": TALLY}),
    "a block copied": Row(
        COPIED, "medium", {"shop": plain(BLOCK)}, {"till": plain(f"greet(order)\n{BLOCK}")}
    ),
    "a dozen lines pasted into two functions": added(
        COPIED,
        "medium",
        joined(plain(f"greet(order)\n{DOZEN}"), plain(f"wave(order)\n{DOZEN}", "redo_order")),
    ),
    "a dozen lines, once": added(COPIED, None, plain(DOZEN)),
    "a dozen lines copied from another file": Row(
        COPIED, "low", {"shop": plain(DOZEN)}, {"till": plain(f"greet(order)\n{DOZEN}")}
    ),
    "a function moved": Row(COPIED, None, {"shop": TALLY}, {"shop": EMPTY, "till": TALLY}),
    "another operator": Row(COPIED, None, {"shop": TALLY}, {"till": replaced(TALLY, "+", "-")}),
    "build output": Row(COPIED, None, {"src/shop": TALLY}, {"deno_dist/shop": TALLY}),
}


def in_family(files, family):
    header = "package shop\n" if family == "go" else ""
    return {path + SUFFIXES[family]: header + sources[family] for path, sources in files.items()}


@pytest.mark.parametrize("family", SUFFIXES)
def test_a_gutted_function_is_placed_at_its_first_changed_line(findings, family):
    before = in_family({"shop": WORKING}, family)
    after = in_family({"shop": STUB}, family)
    [finding] = findings("placeholder", before, after)
    assert "TODO" in after[finding.path].split("\n")[finding.line - 1]


@pytest.mark.parametrize("family", SUFFIXES)
@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_an_edit_gives_the_same_finding_in_every_language(repo, row, family):
    check, title = row.kind
    repo.change({"README": "", **in_family(row.before, family)}, in_family(row.after, family))
    review = repo.review(tests=False, history=False)
    found = [(finding.title, finding.severity) for finding in review.findings if finding.check == check]
    assert found == ([(title, row.severity)] if row.severity else [])
    # Source that does not parse would be quiet too.
    assert all(file.unmeasured is None for file in review.files)
    assert review.incomplete == ()
