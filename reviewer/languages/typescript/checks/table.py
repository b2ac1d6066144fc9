"""The checks that make sense in TypeScript and JavaScript alone."""

from reviewer.languages.typescript.checks import loosened, undefined_name
from reviewer.reading.language import Check

CHECKS = (
    Check("undefined-name", undefined_name.check, cost=6),
    Check("ci-loosened", loosened.check),
)
