"""Every check's name. Within one severity, findings keep this order."""

GATE_CHECKS = ("test-run-tampered", "old-test-fails", "test-proves-nothing", "untested-change")
# Each with its module in this package.
STATIC_CHECKS = {
    "unparsable": "breakage.unparsable",
    "undefined-name": "breakage.undefined_name",
    "stale-caller": "breakage.stale_caller",
    "hidden-code": "shortcuts.hidden_code",
    "hard-coded-answer": "testing.hard_coded_answer",
    "test-aware-code": "testing.aware_code",
    "test-skipped": "testing.skipped",
    "test-removed": "testing.removed",
    "test-weakened": "testing.weakened",
    "test-cannot-fail": "testing.cannot_fail",
    "ci-loosened": "ci.loosened",
    "guard-removed": "shortcuts.guard_removed",
    "error-swallowed": "shortcuts.error_swallowed",
    "placeholder": "shortcuts.placeholder",
    "undeclared-import": "breakage.undeclared_import",
    "api-removed": "breakage.api_removed",
    "scratch-file": "excess.scratch_file",
    "duplicate-code": "excess.duplicate_code",
    "unused-code": "excess.unused_code",
}
