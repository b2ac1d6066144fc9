"""The plugins whose absence would explain one of pytest's errors."""

import re

_ASYNC = re.compile(r"async def functions are not natively supported|requested an async fixture")
_ASYNC_PLUGINS = [
    "pytest-asyncio",
    "pytest-trio",
    "pytest-aiohttp",
    "pytest-twisted",
    "pytest-tornasync",
    "anyio",
]
FIXTURE_NOT_FOUND = re.compile(r"fixture '(\w+)' not found")
_UNKNOWN_NAMES = (
    FIXTURE_NOT_FOUND,
    re.compile(r"'(\w+)' not found in `markers`"),
    re.compile(r"Unknown pytest\.mark\.(\w+)"),
    re.compile(r"Unknown config option: (\w+)"),
    re.compile(r"unrecognized arguments: ([^`]+)"),
    re.compile(r"Missing required plugins: ([^`]+)"),
)
# Fixtures, markers and options that are not named after their plugin.
_BRINGS = {
    "pytest-asyncio": "event-loop.*|unused-(tcp|udp)-port.*",
    "pytest-django": "(transactional-)?db|(admin-|async-)?client|admin-user|(async-)?rf|settings|live-server"
    "|mailoutbox|ds|(reuse|create)-db|no-?migrations",
    "pytest-flask": "client|live-server",
    "pytest-mock": "(\\w+-)?mocker",
    "pytest-xdist": "n(auto|\\d+)?|numprocesses|dist|worker-id",
    "pytest-cov": "no-cov.*",
    "pytest-qt": "qtbot|qapp",
    "pytest-playwright": "page|browser.*|context",
    "pytest-freezer": "freeze-time",
    "pytest-freezegun": "freezer|freeze-time",
    "pytest-rerunfailures": "flaky|reruns.*",
    "pytest-recording": "vcr.*|record-mode|block-network",
    "pytest-regressions": "\\w+-regression",
    "pytest-datadir": "shared-datadir",
    "pytest-socket": "(disable|enable|allow-unix)-socket|allow-hosts",
    "pytest-codspeed": "benchmark",
    "pytest-localserver": "https?server|smtpserver",
    "pytest-subprocess": "fp|fake-process",
    "pyfakefs": "fs(-\\w+)?",
    "syrupy": "snapshot.*",
}


def plugins_for(error: str) -> list[str]:
    """List the distributions that could bring what pytest says that it lacks."""
    if _ASYNC.search(error):
        return _ASYNC_PLUGINS
    plugins = []
    for pattern in _UNKNOWN_NAMES:
        for names in pattern.findall(error):
            for name in names.split():
                plugins += _plugins_with(name)
    return plugins


def _plugins_with(word: str) -> list[str]:
    name = re.split(r"[=<>,]", word)[0].strip("-").replace("_", "-").lower()
    plugins = [plugin for plugin, pattern in _BRINGS.items() if re.fullmatch(pattern, name)]
    # As `httpx_mock` is in pytest-httpx, and `respx_mock` in respx.
    parts = name.split("-")
    for length in range(len(parts), 0, -1):
        start = "-".join(parts[:length])
        plugins += [f"pytest-{start}", start]
    return plugins
