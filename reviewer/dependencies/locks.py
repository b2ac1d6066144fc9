"""Reading lock files. They are large, and written by programs, so patterns do as well as parsers."""

import re

from reviewer.dependencies.declared import Declared, Package
from reviewer.dependencies.python import key_of

_ADDRESS = r"""((?:[a-z+]+://|git@)[^\s"',}]+)"""
_TOML_SOURCE = re.compile(rf'\b(?:git|url|registry|index) = "{_ADDRESS}')
# In `package-lock.json`, a `url` is where to send donations.
_OTHER_SOURCE = re.compile(
    rf"""\b(?:resolved|resolution|tarball|repo|git|file)"?:? +["']?(?:@?[\w./-]+@)?{_ADDRESS}"""
)
_BUN_SOURCE = re.compile(rf'": \["@?[\w./-]+@{_ADDRESS}')
_TOML_PACKAGE = re.compile(r'^name = "(.+)"\nversion = "(\d+)', re.MULTILINE)


def read_toml_lock(text: str, direct: Declared) -> Declared:
    """Read the sources, and the versions of the packages that the project itself asks for."""
    declared = Declared()
    for address in set(_TOML_SOURCE.findall(text)):
        declared.add_source(address)
    for name, major in _TOML_PACKAGE.findall(text):
        key = key_of(name)
        if key not in direct.packages or key in direct.local:
            continue
        # Each version of Python may have its own.
        earlier = declared.packages.get(key)
        newest = max(int(major), earlier.major or 0) if earlier else int(major)
        declared.packages[key] = Package(name, newest, direct.packages[key].is_for_development)
    return declared


def read_other_lock(text: str) -> Declared:
    declared = Declared()
    for address in [*_OTHER_SOURCE.findall(text), *_BUN_SOURCE.findall(text)]:
        declared.add_source(address)
    return declared
