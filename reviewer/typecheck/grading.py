"""From faults to hits, in the light of the tests and of the other checks."""

from collections.abc import Sequence

from reviewer.gate.plan import GateResult
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.typecheck.fault import Fault, TypeCheck

_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "setup.cfg", "Pipfile", ".lock", "-lock.json")


def with_type_faults(hits: Sequence[Hit], found: TypeCheck, reading: Reading, gate: GateResult) -> list[Hit]:
    """Add the faults to the static checks' hits, so that each is told once."""
    kept = [hit for hit in hits if hit.check != "undefined-name" or hit.path not in found.compiled]
    stale_callers = [hit for hit in kept if hit.check == "stale-caller"]
    for fault in found.faults:
        if not any(_tells_of(fault, hit) for hit in stale_callers):
            kept.append(_hit(fault, reading, gate))
    return kept


def _tells_of(fault: Fault, hit: Hit) -> bool:
    if hit.path != fault.path:
        return False
    subject = (hit.subject or "").strip("`")
    return hit.line in fault.lines or subject.rpartition(".")[2] == fault.name


def _hit(fault: Fault, reading: Reading, gate: GateResult) -> Hit:
    is_unrun = fault.lines.start in gate.unrun_lines.get(fault.path, ())
    severity = _severity(fault, reading)
    ending = "."
    if is_unrun:
        ending = ", and no test runs this line."
    elif not fault.can_pass_unnoticed and _ran_in_passing_tests(fault, reading, gate):
        severity = "medium" if severity == "high" and _may_be_mocked(fault, reading) else "low"
        if reading.roles.of(fault.path) == "implementation":
            ending = ". Tests run this line and pass, perhaps with a mock."
    return Hit(
        check=fault.check,
        severity=severity,
        path=fault.path,
        line=fault.line,
        title=fault.title,
        message=fault.evidence + ending,
        subject=code(fault.name),
        key=(fault.path,),
        member_key=fault.name,
    )


def _severity(fault: Fault, reading: Reading) -> Severity:
    is_from_outside = fault.origin in ("dependency", "unknown")
    # What is installed may be older than what the change asks for.
    if is_from_outside and any(_is_manifest(file.path) for file in reading.files):
        return "low"
    if fault.origin == "unknown" or reading.roles.of(fault.path) != "implementation":
        return "medium"
    return "high"


def _is_manifest(path: str) -> bool:
    return path.endswith(_MANIFESTS) or "requirements" in path or path.endswith("-lock.yaml")


def _ran_in_passing_tests(fault: Fault, reading: Reading, gate: GateResult) -> bool:
    """Only Python is traced, and only its changed statements."""
    from reviewer.gate.stages.unrun_lines import WHAT
    from reviewer.runners.python.statements import statements_for_tests

    file = next((file for file in reading.files if file.path == fault.path), None)
    if file is None or file.family != "python" or file.new.blob is None:
        return False
    if gate.outcome.status != "passed" or gate.outcome.python is None or gate.outcome.exit_code_only:
        return False
    if file.added_lines.isdisjoint(fault.lines):
        return False
    for entry in gate.incomplete:
        if file.path in entry.paths and entry.what in (WHAT, "running tests"):
            return False
    if file.role == "test":
        return not gate.outcome.skipped and not gate.outcome.already_failing
    statements = statements_for_tests(file.new.blob.data)
    return file.role == "implementation" and any(each.line == fault.lines.start for each in statements)


def _may_be_mocked(fault: Fault, reading: Reading) -> bool:
    """Whether a test names the thing, or the change's tests use a mock that has every attribute."""
    if any("Mock" in file.new.text for file in reading.checked("test")):
        return True
    return any(reading.roles.of(path) == "test" for path in reading.head_files_holding([fault.name], "*.py"))
