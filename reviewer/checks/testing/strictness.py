"""How two assertions compare: one reverses another, accepts more than it, or covers it."""

import re

from reviewer.model.test_records import Assertion, Demand, Relation

_VAGUE: set[Relation] = {"is true", "exists"}
# What accepts more than each relation does, about the same subject.
_LOOSER_RELATIONS: dict[Relation, set[Relation]] = {
    "equals": {"contains", "is above", "is below", "has type", *_VAGUE},
    "contains": {"has type", *_VAGUE},
    "is above": _VAGUE,
    "has type": _VAGUE,
}


def is_reversed(old: Assertion, new: Assertion) -> bool:
    before = old.demand
    after = new.demand
    if before.is_negated == after.is_negated or before.relation != after.relation:
        return False
    if before.subject != after.subject or before.of_length != after.of_length:
        return False
    denial = before if before.is_negated else after
    return before.expected == after.expected or not denial.expected or before.relation == "is true"


def is_looser(old: Assertion, new: Assertion) -> bool:
    before = old.demand
    after = new.demand
    if after.relation == "either" and not after.is_negated:
        options = before.options if before.relation == "either" else {old.key}
        return options < after.options
    if before.subject != after.subject:
        return False
    if before.relation == "is true":
        return bool(before.expected) and after.relation == "exists" and not after.is_negated
    if before.is_negated:
        return False
    if after.is_negated:
        return before.relation == after.relation == "equals" and before.of_length == after.of_length
    if before.relation == after.relation:
        return before.of_length == after.of_length and _allows_more(before, after)
    return _has_looser_relation(before, after)


def extends_text(new: Assertion, old: Assertion) -> bool:
    """Whether both look for text in one place, and the new text holds the old."""
    before = old.demand
    after = new.demand
    if before.is_negated or after.is_negated or before.subject != after.subject:
        return False
    if before.relation != "contains" or after.relation != "contains" or before.text is None:
        return False
    return any(before.text in string for string in new.mentions.strings)


def covers(new: Assertion, old: Assertion) -> bool:
    """Whether a new assertion pins the whole of something that the old one looked into."""
    demand = new.demand
    if demand.is_negated:
        return False
    if demand.relation == "matches snapshot" or extends_text(new, old):
        return True
    if demand.relation == "equals":
        shares_a_name = bool(_words_of_subject(demand) & old.mentions.names)
        return looks_into(old, demand.subject) or (demand.is_written_out and shares_a_name)
    is_part_of_object = demand.relation == "contains" and demand.is_written_out and demand.text is None
    return is_part_of_object and looks_into(old, demand.subject)


def looks_into(assertion: Assertion, value: str) -> bool:
    return bool(value) and re.search(rf"(?<!\w){re.escape(value)}(?!\w)", assertion.key) is not None


def _words_of_subject(demand: Demand) -> set[str]:
    return set(re.findall(r"\w+", demand.subject))


def _has_looser_relation(before: Demand, after: Demand) -> bool:
    if before.relation == "equals" and after.relation == "is one of":
        return {before.expected} < after.options
    if before.relation == "equals" and after.relation == "is near":
        # With the default tolerance, it is the usual way to compare floats.
        return before.expected == after.expected and any(slack > 0 for slack in after.slack.values())
    if after.relation == "is true" and after.expected:
        # Exactly `true` is a new expected value.
        return False
    if before.of_length and after.relation == "contains":
        return False
    if after.text is not None and before.is_written_out:
        # Any other text is a new expected value.
        return after.text in (before.text or before.expected)
    return after.relation in _LOOSER_RELATIONS.get(before.relation, ())


def _allows_more(before: Demand, after: Demand) -> bool:
    """Compare demands of one relation: the new one must give way somewhere, and tighten nowhere."""
    if after.wildcards & before.pinned:
        return True
    if before.relation == "is near" and before.expected != after.expected:
        return False
    if before.slack.keys() != after.slack.keys():
        return False
    growth = [after.slack[name] - slack for name, slack in before.slack.items()]
    accepts_all_it_did = not after.options or (bool(before.options) and before.options <= after.options)
    if not accepts_all_it_did or after.details - before.details or min(growth, default=0) < 0:
        return False
    return before.options != after.options or before.details != after.details or any(growth)
