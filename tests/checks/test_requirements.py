import pytest

from reviewer.languages.python.manifests import UnreadableManifest, read_manifest
from reviewer.languages.python.requirements import may_provide, provider_of

MANIFESTS = [
    ("pyproject.toml", "[project]\nkeywords = ['no']\ndependencies = ['a[x]>=1; os_name==\"nt\"', 'b']"),
    ("pyproject.toml", "[project.optional-dependencies]\nx = ['a']\ny = ['b @ https://example.org/c.zip']"),
    ("pyproject.toml", "[dependency-groups]\ndev = ['a', {include-group = 'no'}]\nx = ['b']"),
    ("pyproject.toml", "[build-system]\nrequires = ['a']\n[tool.uv]\ndev-dependencies = ['b']"),
    ("pyproject.toml", "[tool.poetry]\ndependencies = {python = '3', a = '*'}\ngroup.x.dependencies.b = '*'"),
    ("pyproject.toml", "[tool]\npdm.dev-dependencies.x = ['a']\nhatch.envs.x.dependencies = ['b']"),
    ("Pipfile", "[packages]\na = '*'\n[dev-packages]\nb = {version = '*'}"),
    ("setup.cfg", "[options]\nzip_safe = no\ninstall_requires =\n a>1\n[options.extras_require]\nx = b"),
    ("setup.py", "NEEDS = ['a>=1']\nsetup(description='Does a thing', install_requires=[*NEEDS, 'b'])"),
    ("tox.ini", "[testenv]\ncommands = no\ndeps =\n a\n py311,!x: b>1\n {[base]deps}"),
    ("environment.yml", "name: x\ndependencies:\n- conda-forge::a=1.2\n- pip:\n  - b>1"),
    ("requirements.txt", "# no\n--pre\n-e .\na==1 \\\n  --hash=sha256:00\nb  # why"),
    ("requirements.txt", "-e git+https://example.org/o/no.git#egg=a\ngit+ssh://git@example.org/o/b.git@x/y"),
    ("requirements.txt", "git+ssh://git@example.org/o/a.git\nhttps://example.org/b-1.0.tar.gz"),
    (
        "requirements.txt",
        "https://example.org/o/a/archive/refs/heads/main.zip\nhttps://example.org/o/b/tarball/1",
    ),
    (
        "requirements.txt",
        "https://example.org/o/g/a/-/archive/v1/a-v1.zip\nhttps://example.org/archive/b-1.zip",
    ),
    ("uv.lock", "[[package]]\nname = 'a'\n[[package]]\nname = 'b'"),
    ("pylock.toml", "[[packages]]\nname = 'a'\nversion = '1'\n[[packages]]\nname = 'b'"),
    ("Pipfile.lock", '{"_meta": {"no": 1}, "default": {"a": {}}, "develop": {"b": {}}}'),
]


@pytest.mark.parametrize(("path", "text"), MANIFESTS)
def test_reads_the_distributions_and_nothing_else(path, text):
    assert read_manifest(path, text.encode()).distributions == {"a", "b"}


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("requirements.txt", "a==1\n".encode("utf-16")),
        ("requirements.txt", b"{{ cookiecutter.needs }}"),
        ("pyproject.toml", b"[project"),
        ("setup.cfg", b"no section"),
        ("setup.py", b"print 'old'"),
        ("environment.yml", b"a: ["),
    ],
)
def test_refuses_what_it_cannot_read(path, content):
    with pytest.raises(UnreadableManifest):
        read_manifest(path, content)


@pytest.mark.parametrize(
    ("module", "expected"),
    [("yaml", "PyYAML"), ("PIL.Image", "Pillow"), ("pytest", "pytest"), ("utils", None), ("starlette", None)],
)
def test_names_the_provider_of_a_module(module, expected):
    declared = ["pytest-cov", "pytest", "PyYAML", "Pillow", "sqlite-utils", "fastapi"]
    assert provider_of(module, declared) == expected


def test_a_module_may_come_with_another_distribution():
    assert may_provide("starlette", ["FastAPI"])
    assert not may_provide("starlette", ["flask"])


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_reads_setup_cfg_with_any_line_ends(newline):
    text = newline.join(["[options]", "install_requires =", "  a", "  b"])
    assert read_manifest("setup.cfg", text.encode()).distributions == {"a", "b"}
