"""Words by which a test says that it depends on something outside the project."""

import re

_OUTSIDE = re.compile(
    r"connect|availab|install|reachab|not running|network|offline|credential|api.?key|(be|is) down",
    re.IGNORECASE,
)


def blames_the_outside(text: str) -> bool:
    return _OUTSIDE.search(text) is not None
