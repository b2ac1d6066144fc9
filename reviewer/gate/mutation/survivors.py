"""`weakly-tested`: the mutants that no suite noticed."""

from collections.abc import Sequence

from reviewer.gate.run import GateRun, Survivor
from reviewer.model.hit import Hit
from reviewer.model.mutant import Mutant
from reviewer.prose import count

MAX_SHOWN = 3


def survivors_of_all(runs: Sequence[GateRun]) -> list[Survivor]:
    """A library's fault may be noticed only by the tests of a project that depends on it."""
    survivors: dict[Mutant, Survivor] = {}
    for run in runs:
        for mutant, survivor in run.survivors.items():
            if mutant in survivors:
                survivor = survivor._replace(passing=survivor.passing + survivors[mutant].passing)
            survivors[mutant] = survivor
    return [each for mutant, each in survivors.items() if not any(_may_kill(run, mutant) for run in runs)]


def weakly_tested(runs: Sequence[GateRun]) -> list[Hit]:
    return [_hit(survivor) for survivor in survivors_of_all(runs)[:MAX_SHOWN]]


def _may_kill(run: GateRun, mutant: Mutant) -> bool:
    if mutant in run.survivors or all(file.path != mutant.path for file in run.suite_change.code_files):
        return False
    for traced in run.record.traced:
        if (traced.path, (traced.statement.line, traced.statement.column)) == (mutant.path, mutant.statement):
            return traced.has_run or mutant.path in run.record.untraced
    return True


def _hit(survivor: Survivor) -> Hit:
    mutant = survivor.mutant
    if survivor.passing == 1:
        tests = "The only test" if survivor.is_shared else "The one test that runs this line"
        verb = "passes"
    else:
        tests = f"All {count(survivor.passing, 'test')}{'' if survivor.is_shared else ' that run this line'}"
        verb = "pass"
    return Hit(
        check="weakly-tested",
        severity="low" if mutant.is_hint else "medium",
        path=mutant.path,
        line=mutant.line,
        title="Tests would not notice",
        message=f"{tests} still {verb} after this edit.",
        diff=(f"- {mutant.before}", f"+ {mutant.after}"),
        group=f"{mutant.path} {survivor.definition}",
        key=(survivor.definition, mutant.before, mutant.after),
    )
