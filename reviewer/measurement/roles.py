"""What part each file plays in its project. Settings come first, then marks, then evidence, then names."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from posixpath import join

from reviewer.git.change import Change
from reviewer.globs import matcher
from reviewer.languages.table import is_source
from reviewer.measurement import evidence
from reviewer.measurement.attributes import Attributes
from reviewer.measurement.names import conventions_of, is_placeholder, looks_like_sample, path_role
from reviewer.model.results import Role
from reviewer.reading.generated import has_generated_header

_ATTRIBUTE_ROLES: dict[str, Role] = {
    "linguist-vendored": "vendored",
    "linguist-generated": "generated",
    "linguist-documentation": "docs",
}
# Only the base's evidence outranks these: a change must not hide a test's edits by importing it.
_GUARDED = ("test", "config")


class ChangeRoles:
    """The role of any path of either commit. Marks count from the base, so that a change cannot hide."""

    def __init__(self, change: Change, overrides: Mapping[Role, Sequence[str]]) -> None:
        self._change = change
        self._changed = {file.path: file for file in change.files}
        self._overrides = [(role, matcher(tuple(patterns))) for role, patterns in overrides.items()]
        self._attributes = Attributes(change.base)
        self._roles: dict[str, Role] = {}

    @cached_property
    def of_changed_files(self) -> dict[str, Role]:
        return {path: self.of(path) for path in self._changed}

    def of(self, path: str) -> Role:
        if path not in self._roles:
            self._roles[path] = self._configured(path) or self._marked(path, self.by_name(path))
        return self._roles[path]

    def by_name(self, path: str) -> Role:
        """Return the role that a file has before `.gitattributes` and its header apply."""
        configured = self._configured(path)
        if configured:
            return configured
        guess = path_role(path, partial(self._is_package, path))
        if guess != "implementation" and self._is_in_use(path, guess):
            return "implementation"
        return guess

    def is_sample(self, path: str) -> bool:
        if is_placeholder(path):
            return True
        if not looks_like_sample(path, partial(self._is_package, path)):
            return False
        return self._configured(path) != "implementation" and not self._is_in_use(path, path_role(path))

    def is_source(self, path: str) -> bool:
        return is_source(path)

    def _configured(self, path: str) -> Role | None:
        for role, matches in self._overrides:
            if matches(path):
                return role
        return None

    def _marked(self, path: str, role: Role) -> Role:
        marks = self._attributes.of(path)
        for attribute, marked in _ATTRIBUTE_ROLES.items():
            if marks.get(attribute):
                return marked
            if attribute in marks and role == marked and is_source(path):
                return "implementation"
        if role == "implementation" and "linguist-generated" not in marks and self._has_header(path):
            return "generated"
        return role

    def _has_header(self, path: str) -> bool:
        base = self._change.base
        if path in self._changed:
            blob = self._changed[path].old
        else:
            blob = base.blob(path)
            if blob and not evidence.is_at_hand(base, blob.oid):
                return False
        return blob is not None and has_generated_header(blob.start(1000))

    def _is_package(self, path: str, folder: str) -> bool:
        """Whether a folder is a package, in the language of the file at `path`."""
        package_file = conventions_of(path).package_file
        if not folder or not package_file:
            return False
        marker = join(folder, package_file)
        return marker in self._change.base or marker in self._change.head

    def _is_in_use(self, path: str, guess: Role) -> bool:
        if not evidence.can_be_outranked(path):
            return False
        file = self._changed.get(path)
        if file is None:
            if path in self._used_at_base:
                return True
            return guess not in _GUARDED and path in self._used_at_head
        # Most changed tests end here, and the tree is never read.
        if evidence.holds_tests(path, file.old) or evidence.holds_tests(path, file.new):
            return False
        old_path = file.old_path or path
        if file.old and path_role(old_path) == guess and guess in _GUARDED:
            return old_path in self._used_at_base
        if file.new and path in self._used_at_head:
            return True
        return file.old is not None and old_path in self._used_at_base

    @cached_property
    def _used_at_base(self) -> set[str]:
        return evidence.files_in_use(self._change.base, self._is_set_aside)

    @cached_property
    def _used_at_head(self) -> set[str]:
        return evidence.files_in_use(self._change.head, self._is_set_aside)

    def _is_set_aside(self, path: str) -> bool:
        return is_source(path) and self._configured(path) not in (None, "implementation")


def assign_roles(change: Change, overrides: Mapping[Role, Sequence[str]]) -> dict[str, Role]:
    """Return each changed file's role."""
    return ChangeRoles(change, overrides).of_changed_files
