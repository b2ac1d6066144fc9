"""Which of these checks a change calls for. It imports no parser."""

import re
from collections.abc import Mapping

from reviewer.checks.scene import Scene

LANGUAGES = ("typescript", "javascript")
TSCONFIG = re.compile(r"(^|/)tsconfig[^/]*\.json$")
_MODULES = {
    "test-skipped": "skipped",
    "test-removed": "removed",
    "test-weakened": "weakened",
    "ci-loosened": "loosened",
    "error-swallowed": "error_swallowed",
    "placeholder": "placeholder",
    "duplicate-code": "duplicate_code",
}


def checks_for(scene: Scene) -> Mapping[str, str]:
    """Each check's module."""
    if not any(file.language in LANGUAGES or TSCONFIG.search(file.path) for file in scene.files):
        return {}
    return {name: f"{__package__}.{module}" for name, module in _MODULES.items()}
