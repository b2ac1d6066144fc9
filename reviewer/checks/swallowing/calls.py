"""What a call does, going by the words in its name."""

from reviewer.matching import words
from reviewer.model.code_records import Attempt

_CLEAN_UP = {
    *("close", "aclose", "cleanup", "clean", "stop", "shutdown", "kill", "terminate", "cancel", "cancelled"),
    *("unlink", "rm", "rmtree", "rmdir", "remove", "disconnect", "dispose", "release", "rollback"),
    *("teardown", "detach", "flush", "end", "exit", "aexit", "destroy", "quit", "abort"),
    *("unregister", "unsubscribe"),
}
# These go with clean-up, as in `kill(); wait()` and `unlinkSync()`.
_BESIDE_CLEAN_UP = {"wait", "join", "closed", "sync", "async", "all", "up", "lock"}
# These may be work too, so they only lower a grade.
_DISCARDING = {"deregister", "drop", "killpg", "reset", "prune", "purge"}
_LOGGING = {"debug", "trace", "info", "log"}
_REPORTING = {
    *("error", "exception", "exc", "warn", "warning", "critical", "fatal", "print", "echo", "secho"),
    *("exit", "abort", "fail", "failed", "raise", "reraise", "traceback", "report", "notify"),
}
_SIDE_CHANNEL = {
    *_LOGGING,
    *("print", "telemetry", "analytics", "metrics", "warn", "warning", "error", "exception"),
}
_WRITING = {
    *("write", "save", "store", "persist", "insert", "upsert", "update", "delete", "commit", "migrate"),
    *("send", "post", "put", "publish", "upload", "submit", "enqueue", "charge", "pay", "refund", "transfer"),
}
# These write too, where their result is not used.
_ALSO_WRITING = {"capture", "sync", "create", "execute", "record", "dump", "copy", "move", "rename"}
# The other end of a socket may leave at any time.
_TO_A_SOCKET = {"send_json", "send_text", "send_bytes"}
# These change a value in memory, or only wait.
_IN_MEMORY = {
    *("append", "extend", "add", "update", "push", "pop", "set", "setdefault", "sort", "clear", "discard"),
    *("insert", "delete", "forEach", "sleep", "seek", "raise_for_status"),
}
# These change only what one browser shows or remembers.
_IN_THE_PAGE = {
    *("setItem", "removeItem", "dispatchEvent", "focus", "blur", "scrollTo", "scrollIntoView"),
    *("setAttribute", "setProperty", "pushState", "replaceState"),
}
_FILTERING = {
    *("filter", "filters", "filtered", "exclude", "excludes", "excluded", "ignore", "ignored", "gitignore"),
    *("redact", "sanitize", "allowlist", "blocklist", "denylist", "blocked", "permission", "permissions"),
    *("authorize", "authenticate", "limit"),
}


def is_report(call: str) -> bool:
    return not _REPORTING.isdisjoint(words(call))


def is_log(call: str) -> bool:
    return call.lower() in _LOGGING or is_report(call)


def only_logs(action: str) -> bool:
    """`print_error` does, but `on_error` and `set_error` hand it to the program."""
    return is_log(action) and is_log(words(action)[0])


def is_clean_up(calls: list[str]) -> bool:
    """`cancel` is, but `cancel_order` is a piece of work."""
    call_words = set(words(" ".join(calls)))
    return not call_words.isdisjoint(_CLEAN_UP) and call_words <= _CLEAN_UP | _BESIDE_CLEAN_UP


def is_side_channel(call: str, attempt: Attempt) -> bool:
    return call in attempt.actions and not _SIDE_CHANNEL.isdisjoint(words(call))


def speaks_of_clean_up(text: str) -> bool:
    return not (_CLEAN_UP | _DISCARDING).isdisjoint(words(text))


def is_filter(name: str) -> bool:
    """Whether a name is about keeping something out. A plain `filter` only picks from a list."""
    return name not in ("filter", "limit") and not _FILTERING.isdisjoint(words(name))


def is_write(call: str) -> bool:
    """Whether a call is named as one that stores, sends or pays."""
    return call not in _TO_A_SOCKET and not (_WRITING | _ALSO_WRITING).isdisjoint(words(call))


def work_of(attempt: Attempt) -> list[str]:
    """List the calls that are made for their effect, apart from logging and changes in memory or the page."""
    writes = [call for call in attempt.main_calls if _WRITING.intersection(words(call)[:1])]
    work = []
    for call in (*attempt.actions, *writes):
        if call not in _IN_MEMORY | _IN_THE_PAGE and not is_side_channel(call, attempt):
            work.append(call)
    return work
