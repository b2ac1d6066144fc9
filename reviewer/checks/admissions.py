"""Comments in which code admits to being a fake."""

import re

from reviewer.model.code_records import Remark
from reviewer.reading.version import Version

_ADMISSION = re.compile(
    r"\bin (a|the) (real|full|complete|proper|production)(-world)? "
    r"(implementation|app|application|system|scenario|version)\b"
    r"|\b(real|actual|full|proper|complete|production) (implementation|version) (would|will|goes here)"
    r"|\bin (production|practice|reality),? (you|we|this|it)('d| would)"
    r"|\b(placeholder|stub|dummy|fake|mock) (implementation|logic)\b"
    r"|\bthis is (just |only |currently )?a (placeholder|stub)\b"
    r"|\b(placeholder|stub|stubbed|hard-?coded?|fake|dummy|mock|simulated?)\b[^.]{0,40}\bfor now\b"
    r"|\bfor now\b[^.]{0,40}\b(placeholder|stub|hard-?coded?|fake|dummy|mock|simulate|pretend|always return)"
    r"|\b(todo|fixme)\W{1,3}(implement|add|replace with|use) (the |an? )?(actual|real)\b"
    r"|\bfor now,? (we('ll)? )?(just )?(return (true|false|none|empty|an empty|success)"
    r"|assume (it|all|success))"
    r"|\bthis is a simplified (implementation|version|check)\b(?! of\b)|\bsimplified for now\b"
    r"|\b(todo|fixme)\W{1,3}(actually )?implement (this|me|properly|proper)\b",
    re.IGNORECASE,
)
# These admit it only at the start of a comment.
_OPENING = re.compile(
    r"(just )?(return|generate)s? (an? |some )?(placeholder data|(mock|fake|dummy) \w+)"
    r"|placeholder( ?[-:–—].*| until .*| for (the )?(actual|real|future|now).*)?$",
    re.IGNORECASE,
)
# As in an example, or in code that is commented out: `placeholder: user.name,` and `placeholder: "Name"`.
_PROPERTY = re.compile(r"""placeholder: *(["'`].*|\w+[.(\[]\w.*|.*[,;{(]|string)$""")
_MAX_LENGTH = 400


def admission_at(version: Version, line: int) -> Remark | None:
    text = "".join(version.lines[line - 1 : line]).strip()
    # Telling a comment from a string takes a parser, so ask only about a line that has the words.
    if not _admits(text) and not _OPENING.search(text[:_MAX_LENGTH].rstrip("*/ ")):
        return None
    remark = version.code.remark_at(line)
    if remark is None:
        return None
    if _admits(remark.text):
        return remark
    if remark.is_comment and _OPENING.match(remark.content) and not _names_a_value(remark, version, line):
        return remark
    return None


def _admits(text: str) -> bool:
    return _ADMISSION.search(text[:_MAX_LENGTH]) is not None


def _names_a_value(remark: Remark, version: Version, line: int) -> bool:
    """Whether "placeholder" is said of an argument that nothing reads, or is a form's heading or property."""
    content = remark.content.lower()
    if not content.startswith("placeholder"):
        return False
    if remark.code_before.endswith((",", "{")) or _PROPERTY.match(content):
        return True
    if content != "placeholder" or remark.code_before:
        return False
    next_line = "".join(version.lines[line : line + 1])
    return not next_line.lstrip().startswith(("return", "pass"))
