"""What a type checker prints, and what is left of that once it has been judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reviewer.matching import unpaired
from reviewer.model.results import Incomplete

# Who defines the thing that a line misuses. "unknown" is a class from outside, which may have subclasses.
Origin = Literal["project", "standard", "dependency", "unknown"]


class Diagnostic(NamedTuple):
    """`path` is the file's path at the head. Columns count characters, from 1."""

    path: str
    line: int
    column: int
    rule: str
    message: str
    notes: str = ""
    # The line itself, without its indentation.
    text: str = ""


class Fault(NamedTuple):
    check: str
    title: str
    # A sentence without its full stop.
    evidence: str
    # The member, module or function that it is about.
    name: str
    origin: Origin
    path: str
    line: int
    # The lines of its statement.
    lines: range
    # Whether a test could run the line and pass, were the fault real.
    can_pass_unnoticed: bool = False


@dataclass
class TypeCheck:
    faults: list[Fault] = field(default_factory=list)
    incomplete: list[Incomplete] = field(default_factory=list)
    # The files in which a compiler looked for undefined names. It knows the project's globals, as we do not.
    compiled: set[str] = field(default_factory=set)


def introduced(head: Sequence[Diagnostic], base: Sequence[Diagnostic]) -> set[Diagnostic]:
    """Return the head's diagnostics less the base's, whose lines may have been moved or edited."""
    new = unpaired(
        head,
        base,
        lambda each: (each.rule, each.text, each.message, each.path),
        lambda each: (each.rule, each.text),
        lambda each: (each.rule, each.message, each.path),
    )
    return set(new)
