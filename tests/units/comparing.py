"""Measuring two texts without a repository, for tests that need hundreds of comparisons."""

from types import SimpleNamespace

from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import LooseBlob
from reviewer.measurement.measure import measure_change


def measure_sources(old, new, **options):
    file = ChangedFile("a.py", None, "modified", _blob(old), _blob(new))
    change = SimpleNamespace(files=[file], base_commit="", head_commit="", uncommitted=None)
    return measure_change(change, {"a.py": "implementation"}, **options).files[0]


def _blob(source):
    data = source.encode() if isinstance(source, str) else source
    return None if data is None else LooseBlob(data)
