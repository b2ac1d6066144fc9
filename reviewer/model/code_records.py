"""A file's error handlers, functions and comments, in a form that no longer depends on its language.

These are facts. The word lists, the rules and the grades are in the checks. A call is given by its last
name, `c` for `a.b.c()`. An owner is the dotted name of the definitions around something, or `MODULE`.
"""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct


class Attempt(Struct, frozen=True, kw_only=True):
    """The code whose errors a handler receives."""

    line: int
    # Equal for code that differs only in layout.
    key: tuple[str, ...]
    # The statement or call that stands for it in a message, in a code span.
    gist: str
    statement_count: int
    calls: tuple[str, ...]
    # The calls that are a whole statement, or whose result is assigned or returned.
    main_calls: tuple[str, ...]
    # The calls whose result is not used.
    actions: tuple[str, ...]
    has_loop: bool = False
    # How much of it is the language's usual way to find out by trying, such as an optional import.
    probing: Literal["none", "some", "all"] = "none"


class Response(Struct, frozen=True, kw_only=True):
    """What a handler does with an error. The defaults describe doing nothing."""

    key: tuple[str, ...] = ()
    raises: bool = False
    # The calls that are not inside another call's arguments.
    calls: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    # For each use of the error, the calls that it stands inside.
    error_uses: tuple[tuple[str, ...], ...] = ()
    assigns: bool = False
    returns_value: bool = False
    # What it returns is a variable or a field, and no value that it makes up.
    returns_variable: bool = False
    # The call whose result it returns, if any.
    returned_call: str = ""
    # Its last statement in a code span, if that puts something in the result's place.
    fallback: str = ""


class Handler(Struct, frozen=True, kw_only=True):
    """A place that receives every kind of error: `except Exception`, `catch`, or `if err != nil`."""

    owner: str
    line: int
    end_line: int
    # What a message calls it, such as "bare `except`".
    label: str
    attempt: Attempt
    response: Response
    # It runs whatever happens, as in `finally` or `defer`, or before another handler raises.
    is_unwinding: bool = False
    # The call that ends the handler around this one, if there is one.
    outer_last_call: str = ""
    # It is the idiom for a background task whose outcome nobody wants, such as `.catch(() => {})`.
    is_fire_and_forget: bool = False


class Step(Struct, frozen=True):
    """One statement of a function. `constant` returns one; `unimplemented` raises an error that says so."""

    kind: Literal["call", "constant", "unimplemented", "raise", "other"]
    # The name for a `call`. The statement, in a code span, for `constant` and `unimplemented`.
    text: str = ""


class Function(Struct, frozen=True, kw_only=True):
    name: str
    line: int
    end_line: int
    is_method: bool
    # Its body is not meant to do the work: it is abstract, an overload, or part of an interface.
    is_declaration: bool = False
    # Without documentation, and without statements that do nothing.
    steps: tuple[Step, ...]


class Body(Struct, frozen=True, kw_only=True):
    """A function as something that can be copied."""

    name: str
    line: int
    end_line: int
    # The language dictates its name and much of its form, as for a constructor.
    is_special: bool
    statement_count: int
    # Equal for bodies that differ only in layout, comments and local names.
    shape: tuple[object, ...]
    # Names and words of strings that stand in the text of every body with this shape.
    fixed_words: frozenset[str]


class Remark(Struct, frozen=True, kw_only=True):
    """One line of a comment or a docstring."""

    owner: str
    # As a message quotes it.
    text: str
    # Without the comment's marks.
    content: str
    is_comment: bool
    code_before: str = ""


class DebuggerStop(Struct, frozen=True, kw_only=True):
    """A statement that stops in the debugger whenever its function or module runs."""

    owner: str
    line: int
    # In a code span.
    text: str


class CodeFile(Protocol):
    """The records of one version of a file. Each kind is read when first asked for, since most never are.

    The lists may leave out what stands in the version's unchanged definitions.
    """

    # How a line that holds only a comment starts.
    comment_starts: tuple[str, ...]

    @property
    def handlers(self) -> Sequence[Handler]: ...

    @property
    def functions(self) -> Sequence[Function]: ...

    @property
    def debugger_stops(self) -> Sequence[DebuggerStop]: ...

    @property
    def unread_lines(self) -> set[int]:
        """The lines that the parser could not make out."""

    def remark_at(self, line: int) -> Remark | None: ...

    def body_at(self, line: int) -> Body | None:
        """Return the outermost named function that holds this line, changed or not."""

    def count_statements(self, first_line: int, last_line: int) -> int:
        """Count the statements that start in these lines, apart from imports."""
