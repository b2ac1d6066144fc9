"""The commands, Python names and Action of a release are all still there. More may be added."""

from math import inf


def narrowings(old, new):
    """Say how a flag's new type refuses what the old one took."""
    if old["param_type"] != new["param_type"]:
        yield f"took a {old['param_type']}, and takes a {new['param_type']}"
        return
    for choice in old.get("choices", []):
        if choice not in new["choices"]:
            yield f"lost the choice {choice}"
    if lowest(new) > lowest(old) or highest(new) < highest(old):
        yield "has a narrower range"
    for demand in ("exists", "writable", "readable"):
        if new.get(demand) and not old.get(demand):
            yield f"now demands `{demand}`"
    for allowance in ("file_okay", "dir_okay", "allow_dash"):
        if old.get(allowance) and not new.get(allowance):
            yield f"lost `{allowance}`"


def lowest(kind):
    if kind.get("min") is None:
        return -inf, False
    return kind["min"], kind["min_open"]


def highest(kind):
    if kind.get("max") is None:
        return inf, True
    return kind["max"], not kind["max_open"]


def breaks(old, new, kept_keys):
    """Say which of the old parameters are gone or differ, and which new ones a caller must give."""
    for name, before in old.items():
        if name not in new:
            yield f"{name} is gone"
            continue
        for key in kept_keys(before):
            if before.get(key) != new[name].get(key):
                yield f"{name}: {key} was {before.get(key)}, and is {new[name].get(key)}"
    for name, after in new.items():
        was_required = old.get(name, {}).get("required")
        if after.get("required") and not was_required:
            yield f"{name} is now required"


def kept_of_a_flag(flag):
    keys = ["nargs", "multiple", "is_flag", "envvar"]
    return keys if flag["required"] else [*keys, "default"]


def kept_of_a_parameter(parameter):
    keys = []
    if parameter["position"] is not None:
        keys.append("position")
    if not parameter["required"]:
        keys.append("default")
    return keys


def test_every_command_takes_the_same_flags_values_and_defaults(release, new):
    old_commands = release.surface["commands"]
    new_commands = new.surface["commands"]
    assert {"reviewer hook install", "reviewer app serve", "reviewer bench run"} < set(old_commands)
    assert set(old_commands) <= set(new_commands)

    broken = []
    for command, old_flags in old_commands.items():
        new_flags = new_commands[command]
        broken += [f"{command} {fault}" for fault in breaks(old_flags, new_flags, kept_of_a_flag)]
        for flag in old_flags.keys() & new_flags.keys():
            faults = narrowings(old_flags[flag]["type"], new_flags[flag]["type"])
            broken += [f"{command} {flag} {fault}" for fault in faults]
    assert not broken, "\n".join(broken)


def test_every_python_name_keeps_its_parameters_and_fields(release, new):
    old_names = release.surface["names"]
    new_names = new.surface["names"]
    assert "verdict" in old_names["Review"]["fields"]
    assert set(old_names) <= set(new_names)

    broken = []
    for name, before in old_names.items():
        after = new_names[name]
        faults = breaks(before["parameters"], after["parameters"], kept_of_a_parameter)
        broken += [f"{name}: {fault}" for fault in faults]
        for part in ("fields", "bases"):
            broken += [f"{name}: {lost} is not among its {part}" for lost in {*before[part]} - {*after[part]}]
    assert not broken, "\n".join(broken)


def test_the_action_keeps_its_inputs_and_outputs(release, new):
    broken = list(breaks(release.action["inputs"], new.action["inputs"], lambda _: ["default"]))
    assert not broken, "\n".join(broken)
    assert set(release.action["outputs"]) <= set(new.action["outputs"])


def test_the_action_still_uses_each_input(release, new):
    steps = str(new.action["runs"])
    unused = [name for name in release.action["inputs"] if f"inputs.{name} " not in steps]
    assert not unused
