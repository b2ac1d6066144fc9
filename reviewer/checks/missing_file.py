"""A deleted or renamed file that a Dockerfile, a workflow or a script still names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from posixpath import basename, join, normpath

from reviewer.model.hit import Hit
from reviewer.prose import code
from reviewer.reading.ignored import is_ignored
from reviewer.reading.reading import Reading

_DOCKERFILES = ("*Dockerfile*", "*.dockerfile", "*Containerfile*")
_WORKFLOWS = (
    ".github/workflows/*.y*ml",
    "*action.y*ml",
    "*.gitlab-ci.yml",
    ".circleci/*.yml",
    "*compose*.y*ml",
)
_SCRIPTS = (
    "*.sh",
    "*.bash",
    "*[Mm]akefile",
    "*.mk",
    "*[Jj]ustfile",
    "*Procfile",
    "*package.json",
    "*tox.ini",
)
_NO_DOCKERFILE = (".md", ".py", ".ts", ".js", ".go", ".txt", ".dockerignore")

_COMMENT = re.compile(r"(^|\s)#.*")
# Variables that stand for the repository, or for the script's own folder.
_OWN_FOLDER = re.compile(
    r"(\$\{\{ *github\.(workspace|action_path) *\}\}|\$\(dirname [^)]*\)|\{toxinidir\}"
    r"|\$[{(]?(GITHUB_WORKSPACE|CI_PROJECT_DIR|PWD|pwd|CURDIR|HERE"
    r"|(\w+_)?ROOT(_DIR)?|(SCRIPT|REPO|PROJECT)_DIR)[})]?)"
    r"\"?/"
)
_PATH = re.compile(r"(?<![\w./$*})@~-])[\w.][\w./-]*(?![\w./*${-])")
# A line that only mentions a file, removes it, or asks whether it is there.
_HARMLESS = re.compile(
    r"^\W*(echo|printf|rm|git rm)\b[^&;|]*$|\brm -|hashFiles|wildcard"
    r"|--from=|ignore|exclude|\|\| *true|\bgrep\b"
)
_YAML_KEY = re.compile(r"(\s*)(?:- +)?([\w-]+):")
_HARMLESS_KEYS = {
    *("on", "paths", "paths-ignore", "changes", "exists", "filters", "files", "name", "description", "if"),
    *("key", "body", "path", "artifacts", "cache", "volumes", "image"),
}


def check(reading: Reading) -> Iterator[Hit]:
    gone = _gone_paths(reading)
    names = {basename(path) for path in gone}
    holders = reading.head_files_holding(names, *_DOCKERFILES, *_WORKFLOWS, *_SCRIPTS, whole_words=False)
    for holder in holders:
        if holder.endswith(_NO_DOCKERFILE) or reading.roles.is_sample(holder):
            continue
        if reading.roles.of(holder) in ("generated", "vendored"):
            continue
        for line, path in _stale_mentions(holder, gone, reading):
            yield _hit(holder, line, path, gone[path])


def _gone_paths(reading: Reading) -> dict[str, str | None]:
    """Map each file and folder that the head lacks to its new path, if it has one."""
    head = reading.change.head
    gone: dict[str, str | None] = {}
    for file in reading.files:
        if file.status not in ("deleted", "renamed") or file.old_path in head:
            continue
        gone[file.old_path] = file.path if file.status == "renamed" else None
        for folder in map(str, PurePosixPath(file.old_path).parents[:-1]):
            if folder not in gone and folder not in head:
                gone[folder] = None
    return gone


def _hit(holder: str, line: int, path: str, new_path: str | None) -> Hit:
    fate = f"renames to {code(new_path)}" if new_path else "removes"
    is_run_by_itself = _is_dockerfile(holder) or holder.endswith((".yml", ".yaml"))
    return Hit(
        check="bad-reference",
        severity="high" if is_run_by_itself else "medium",
        path=holder,
        line=line,
        title="No such file",
        message=f"This line names {code(path)}, which the change {fate}.",
        subject=code(path),
        group="files",
        key=("files",),
        member_key=f"{holder} {path}",
    )


def _is_dockerfile(path: str) -> bool:
    return re.search(r"(?i)(docker|container)file", basename(path)) is not None


def _stale_mentions(holder: str, gone: dict[str, str | None], reading: Reading) -> Iterator[tuple[int, str]]:
    head = reading.change.head
    lines = [_OWN_FOLDER.sub("./", _COMMENT.sub("", line)) for line in reading.version(head, holder).lines]
    text = "\n".join(lines)
    own_folders = [str(folder) for folder in PurePosixPath(holder).parents]
    if basename(holder) == "package.json":
        own_folders = own_folders[:1]
    # Any folder that it names may be where a command runs.
    entered = [normpath(join(folder, word)) for folder in own_folders for word in set(_PATH.findall(text))]
    entered = [folder for folder in entered if head.entries(folder)]

    for number, word in _words_in_use(holder, lines):
        meant = [normpath(join(folder, word)) for folder in own_folders]
        path = next((path for path in meant if path in gone), None)
        if path is None or any(normpath(join(folder, word)) in head for folder in [*own_folders, *entered]):
            continue
        is_built = is_ignored(head, path) or is_ignored(head, f"{path}/")
        if not is_built and not _is_made_or_optional(word, text):
            yield number, path


def _words_in_use(holder: str, lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the words that may be paths which a line needs."""
    for number, line in enumerate(lines, 1):
        if _HARMLESS.search(line):
            continue
        if holder.endswith((".yml", ".yaml")) and not _HARMLESS_KEYS.isdisjoint(_keys_above(number, lines)):
            continue
        if holder.endswith("package.json"):
            if "scripts" not in _keys_above(number, [each.replace('"', "") for each in lines[:number]]):
                continue
            line = line.partition('":')[2]
        words = _PATH.findall(line)
        if _is_dockerfile(holder):
            # Other instructions name files of the image, which may come from anywhere.
            if re.match(r"\s*(COPY|ADD)\b", line, re.IGNORECASE):
                sources = _PATH.findall(line.rsplit(maxsplit=1)[0])[1:]
                yield from ((number, word) for word in sources)
                continue
            if not re.search(r"(?im)^\s*(COPY|ADD) +(--\S+ +)*\./? ", "\n".join(lines[:number])):
                continue
        # A bare word is more often a command or a target.
        yield from ((number, word) for word in words if "." in word or "/" in word)


def _keys_above(number: int, lines: Sequence[str]) -> list[str]:
    """List the key on a line, and those that it stands under, by their indentation."""
    keys = []
    own = lines[number - 1]
    # A list's items may stand level with its key.
    depth = len(own) - len(own.lstrip(" -")) + 1
    for line in reversed(lines[:number]):
        match = _YAML_KEY.match(line)
        if match and match.start(2) < depth:
            keys.append(match[2])
            depth = match.start(2)
        elif line is own:
            depth -= 1
    return keys


def _is_made_or_optional(word: str, text: str) -> bool:
    path = rf"""["']?(\./)?{re.escape(word.removeprefix("./").rstrip("/"))}(?![\w.-])"""
    written = rf"(>|\s-[oO]|--out[\w-]*|\b(touch|tee|mkdir( -p)?))[ =]*{path}"
    copied_to = rf"\b(cp|mv|ln|clone) .* {path}\W*$"
    asked_for = rf"(\[|\btest) +(! +)?-[defrsx] +{path}"
    target = rf"^{path} *:"
    return re.search("|".join([written, copied_to, asked_for, target]), text, re.MULTILINE) is not None
