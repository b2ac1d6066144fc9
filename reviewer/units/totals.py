"""A change's units, summed for each family of languages."""

from collections.abc import Callable, Iterable, Sequence

from reviewer.model.results import FileChange, Totals


def totals_by_family(
    files: Iterable[FileChange], family_of: Callable[[str | None], str | None]
) -> dict[str, Totals]:
    """Sum the implementation's units. A family whose other files alone changed has totals of 0."""
    counted: dict[str, list[FileChange]] = {}
    for file in files:
        family = family_of(file.language)
        if family is None:
            continue
        counted.setdefault(family, [])
        if file.role == "implementation":
            counted[family].append(file)
    return {family: _total(counted[family]) for family in sorted(counted)}


def _total(files: Sequence[FileChange]) -> Totals:
    return Totals(
        units_added=sum(file.units_added or 0 for file in files),
        units_deleted=sum(file.units_deleted or 0 for file in files),
        net_units=sum(file.net_units or 0 for file in files),
        churn=sum(file.churn or 0 for file in files),
        review_churn=sum(file.review_churn or 0 for file in files),
        complete=not any(file.unmeasured for file in files),
    )
