"""Seeded random programs, in syntax that every supported Python knows, read by both parsers."""

import ast
import random
import re

import pytest

from reviewer.languages.python.newer_syntax.client import parse_in_worker
from reviewer.languages.python.parse import parse_native
from reviewer.languages.python.reader import read, read_whole
from reviewer.languages.python.walker import walk
from reviewer.model.unmeasurable import DOES_NOT_PARSE, Unmeasurable

# $X is replaced by one of X's forms, at the depth limit by one of its first two. A tab starts a block.
GRAMMAR = {
    "N": ["a", "b", "é", "ﬁ", "_", "type", "match", "lazy"],
    "O": ["+", "-", "*", "/", "//", "%", "@", "**", "<<", ">>", "&", "|", "^"],
    "C": ["<", "==", "!=", ">=", "is", "is not", "in", "not in"],
    "L": [
        *("0", "0xff", "1_000", "2.5e3", "1j", "True", "None", "...", "b'\\x00' b'y'"),
        *("'a' \"b\"", "u'é'", "r'\\d'", "'\\N{BULLET}\\n'", "''"),
    ],
    "A": [
        *("$N", "$L", "($E)", "($A).$N", "$N($E, *$A, k=$E, **$A)", "$N($E for $T in $A)", "$N[$E]"),
        *("$N[$A:, ::$A]", "$N[*$A]", "$N[$A,]", "()", "($E,\n$E)", "[$E, *$A]", "{$E, $E}"),
        *("{$A: $E, **$A}", "[$E for $T in $A if $A if $A async for $T in $A]", "{$E for $T in $A}"),
        *("{$A: $E for $T in $A}", "($N := $E)", "(yield)", "(yield from $E)", "($F)", "($F $F)"),
        *("($F\n'' 'z')", "('y' $F)"),
    ],
    "E": [
        *("$A", "$A $O $A", "$A $O $A $O $A", "-$A", "~$A", "not $A", "await $A", "$A $C $A $C $A"),
        *("$A or $A or $A and $A", "($A and $A) and $A", "$A if $A else $E", "lambda x, *y, z=$A: $E"),
    ],
    "F": ['f"$G"', 'f""', 'f"$G$G$G"', 'rf"\\d$G"', 'f"""$G\n$G"""', 'f"\\t\\N{BULLET}$G"'],
    "G": [
        *("{$N}", "é ", "{{", "}}", "{$N!r}", "{$N=}", "{ $N = !s}", "{$N=:>5}", "{$N:}", "{$N:{$N}}"),
        *("{$N:>{$N}.{$N}f}", "{$N['#']}", "{$N, $N}", "{f'{$N}'}"),
    ],
    "T": ["$N", "$N.x", "$N[$E]", "(a, *b)", "[a, (b, c)]"],
    "P": [
        *("1", "x", "_", "-1 + 2j", "None", "'a' 'b'", "a.b", "[$P, *_]", "($P, *rest)", "($P)"),
        *("{1: $P, **rest}", "K($P, k=$P)", "($P | $P)", "($P as y)"),
    ],
    "S": [
        *("pass", "$E", "$T = $T = $E", "$N $O= $E", "$N: $E = $E", "a.b: $E", "del a, (b, c), d[$E]"),
        *("return $A, *$A", "raise $E from $E", "assert $E, $E", "global a, b", "nonlocal a", "break"),
        *("import a.b as c, d", "from ...a import (b as c,\nd)", "from . import *", "a; b  # note"),
        *("if $E:\t$B\nelif $E:\t$B\nelse:\t$B", "if $A: a; continue", "while $E:\t$B\nelse:\t$B"),
        *("for $T in $E:\t$B", "async for $T in $A, $A:\t$B\nelse:\t$B", "with $A as $T, $A:\t$B"),
        *("async with ($A as $T, $A):\t$B", "try:\t$B\nexcept* $A:\t$B\nelse:\t$B", "match $A:\t$M"),
        "try:\t$B\nexcept $A as e:\t$B\nexcept:\t$B\nfinally:\t$B",
        "@$A\ndef $N(p, /, q: $A = $A, *r: $A, s, t=$A, **u) -> $A:\t$B",
        *("($N): $E", "a: $A; ( b ): $A = $E; (a.b): $A", "if a: (b): $A"),
        *("async def $N(*, k):\t$B", "@$A\n@$A\nclass $N($A, *$A, k=$A):\t$B", "class $N:\t$B"),
    ],
    "M": ["case $P:\t$B", "case $P if $E:\t$B\ncase $P, $P:\t$B"],
    "B": ["$S", "$S\n\n$S", "'doc'\n$S", "'doc'"],
}


def generate(chance, symbol, depth):
    def expand(found):
        text = generate(chance, found[2], depth - 1)
        return ("\n" + text).replace("\n", "\n    ") if found[1] else text

    forms = GRAMMAR[symbol] if depth > 0 or symbol in "NOCL" else GRAMMAR[symbol][:2]
    return re.sub(r"(\t?)\$([A-Z])", expand, chance.choice(forms))


def programs(seed, count=20):
    chance = random.Random(seed)
    return [generate(chance, "S", 5) + "\n" for _ in range(count)]


def outcome(parser, source):
    try:
        return walk(parser(source))
    except Unmeasurable as refusal:
        return refusal.reason


def contexts(tree):
    return [type(node.ctx) for node in ast.walk(tree) if isinstance(node, ast.Name)]


@pytest.mark.parametrize("seed", range(25))
def test_both_parsers_give_the_same_units_trees_and_lines(seed):
    for source in programs(seed):
        expected, actual = parse_native(source), parse_in_worker(source)

        assert walk(actual) == walk(expected), source
        assert contexts(actual) == contexts(expected), source


@pytest.mark.parametrize("seed", range(10))
def test_both_parsers_judge_damaged_programs_alike(seed):
    chance, verdicts = random.Random(seed), []
    for source in programs(seed, 60):
        cut = chance.randrange(len(source))
        damaged = source[:cut] + chance.choice(["", "(", "=", " x ", "\n", "."]) + source[cut + 1 :]
        # Damage to an f-string, an `except` or a comprehension can make newer syntax, which is valid.
        if not re.search(r'f"|except|\*.* for ', damaged):
            verdicts.append(outcome(parse_native, damaged))

            assert outcome(parse_in_worker, damaged) == verdicts[-1], damaged
    assert DOES_NOT_PARSE in verdicts


@pytest.mark.parametrize("reader", [read, read_whole])
@pytest.mark.parametrize("seed", range(5))
def test_adding_newer_syntax_leaves_the_rest_of_a_file_unchanged(seed, reader):
    source = "".join(programs(seed))

    *rest, (added, _) = reader(f"{source}lazy import json\n".encode(), "a.py")

    assert added.units == ("Import", "alias json")
    assert [part.tree for part, _ in rest] == [part.tree for part, _ in reader(source.encode(), "a.py")]
