"""The checks that make sense in TypeScript and JavaScript alone."""

from reviewer.languages.typescript.checks import loosened
from reviewer.reading.language import Check

CHECKS = (Check("ci-loosened", loosened.check),)
