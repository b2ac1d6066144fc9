"""Every check's name. Within one severity, findings keep this order."""

GATE_CHECKS = (
    "test-run-tampered",
    "old-test-fails",
    "test-proves-nothing",
    "untested-change",
    "weakly-tested",
)
STATIC_CHECKS = (
    "unparsable",
    "undefined-name",
    "stale-caller",
    "bad-reference",
    "bad-call",
    "hidden-code",
    "hard-coded-answer",
    "test-aware-code",
    "test-skipped",
    "test-removed",
    "test-weakened",
    "test-cannot-fail",
    "ci-loosened",
    "guard-removed",
    "error-swallowed",
    "placeholder",
    "undeclared-import",
    "dependency-changed",
    "api-removed",
    "scratch-file",
    "duplicate-code",
    "unused-code",
)
CHECK_NAMES = (*GATE_CHECKS, *STATIC_CHECKS)

# The title of the finding that no setting of the change can hide.
SETTINGS_LOOSENED = "Settings of reviewer loosened"
