"""How Python projects name their files."""

import re

from reviewer.languages.python.wiring import WIRING
from reviewer.reading.conventions import Conventions

CONVENTIONS = Conventions(
    test_file=re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$"),
    generated_file=re.compile(r"_pb2(_grpc)?\.pyi?$"),
    config_file=re.compile(r"(^|/)(setup|noxfile|hatch_build)\.py$"),
    package_file="__init__.py",
    collection_file=re.compile(
        r"(^|/)(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$"
    ),
    wiring=WIRING,
)
