"""Python source to `ast.Module`, whichever interpreter runs us."""

import ast
import warnings

from reviewer.units.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable


def parse_native(source: str) -> ast.Module:
    """Parse with the running interpreter alone."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        raise Unmeasurable(DOES_NOT_PARSE, error.msg, error.lineno) from None
    except ValueError as error:
        raise Unmeasurable(DOES_NOT_PARSE, str(error)) from None
    except (RecursionError, MemoryError):
        raise Unmeasurable(TOO_DEEP) from None


def parse(source: str) -> ast.Module:
    return parse_native(source)
