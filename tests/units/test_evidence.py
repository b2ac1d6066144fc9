"""What the implementation runs is implementation, whatever it is called."""

import pytest

from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.measurement.roles import ChangeRoles

CODE = "rate = 1\n"
LARGE = "".join(f"rate_{n} = {n}\n" for n in range(800))
TEST = "def test_total():\n    assert 1 + 1 == 2\n"
MODEL = "from django.db import models\n"
NEXT = '{"dependencies": {"next": "15"}}'


def role_of_new(repo, path, others, content=CODE):
    review = repo.change({"README": "", **others}, {path: content}).review(tests=False, history=False)
    return review.files[0].role


def roles_of(repo, **overrides):
    return ChangeRoles(find_change(Repository.open(repo.path), "main", "HEAD"), overrides)


@pytest.mark.parametrize("module", ["examples.billing", "billing_test"])
def test_a_large_module_that_is_imported_is_no_light_review(repo, module):
    path = module.replace(".", "/") + ".py"
    repo.change({"calc.py": CODE}, {"calc.py": f"import {module}\n" + CODE, path: LARGE})
    review = repo.review(tests=False, history=False)
    assert review.totals["python"].churn > 2400
    assert review.verdict != "light-review"


@pytest.mark.parametrize(
    ("path", "others"),
    [
        ("examples/billing.py", {"calc.py": "from examples import (\n  tax,  # a\n  billing as b,\n)"}),
        ("examples/billing.py", {"calc.py": "def total():\n    from examples.billing import rate"}),
        ("examples/b.py", {"calc.py": "import examples", "examples/__init__.py": "from .b import *"}),
        ("benchmarks/b.py", {"calc.py": "import docs.a", "docs/a.py": "import benchmarks.b"}),
        ("billing_test.py", {"calc.py": "import billing_test\nif __name__ == '__main__':\n    pass"}),
        ("pkg/test/client.py", {"pkg/__init__.py": "from .test.client import rate"}),
        ("src/pkg/e2e/keys.py", {"src/pkg/a.py": "import pkg.e2e.keys", "src/pkg/__init__.py": ""}),
        ("pkg/migrations/runner.py", {"pkg/db.py": "from .migrations import runner"}),
        ("docs/forms.py", {"site/settings.py": "INSTALLED_APPS = [\n  'docs.apps.DocsConfig',\n]"}),
        ("docs/forms.py", {"docs/models.py": MODEL}),
        ("vendor/forms.py", {"vendor/models.py": MODEL}),
        ("docs/urls.py", {"site/urls.py": "urlpatterns = [path('', include('docs.urls'))]"}),
        ("benchmarks/cli.py", {"pyproject.toml": "[project.scripts]\nrun = 'benchmarks.cli:main'"}),
        ("app/api/docs/route.ts", {}),
        ("web/src/app/test/page.tsx", {}),
        ("app/vendor/[id]/page.tsx", {}),
        ("app/docs/Menu.tsx", {"app/docs/page.tsx": "import Menu from './Menu'"}),
        ("src/routes/test/+page.server.ts", {}),
        ("pages/api/test/send.ts", {"package.json": NEXT}),
        ("server/api/docs/list.ts", {"package.json": '{"devDependencies": {"nuxt": "3"}}'}),
        ("app/routes/docs/a.tsx", {"package.json": '{"dependencies": {"@remix-run/node": "2"}}'}),
        ("lib/docs/index.ts", {"lib/a.ts": "export * from './docs'"}),
        ("examples/a.ts", {"lib/a.ts": "import { a } from '../examples/a.js'"}),
        ("components/docs/A.tsx", {"app/page.tsx": "import A from '@/components/docs/A'"}),
        ("src/db.config.ts", {"src/main.ts": "const db = require('./db.config')"}),
        ("examples/cli.js", {"package.json": '{"bin": {"run": "./examples/cli.js"}}'}),
    ],
)
def test_what_the_implementation_runs_is_implementation(repo, path, others):
    assert role_of_new(repo, path, others) == "implementation"


@pytest.mark.parametrize(
    ("path", "role", "others"),
    [
        ("tests/util.py", "test", {"scripts/seed.py": "import tests.util"}),
        ("tests/util.py", "test", {"noxfile.py": "import tests.util"}),
        ("tests/util.py", "test", {"pkg/testing.py": "import tests.util"}),
        ("tests/util.py", "test", {"seed.py": "import tests.util\nif __name__ == '__main__':\n    pass"}),
        ("tests/util.py", "test", {"calc.py": "def check():\n    import tests.util"}),
        ("tests/util.py", "test", {"tests/models.py": MODEL, "run.py": "INSTALLED_APPS = ['tests']"}),
        ("examples/a.py", "docs", {"calc.py": "if __name__ == '__main__':\n\n    import examples.a"}),
        ("examples/a.py", "docs", {"calc.py": '"""Try:\nimport examples.a\n"""'}),
        ("examples/a.py", "docs", {"tests/test_a.py": "import examples.a", "calc.py": "import examples.b"}),
        ("examples/blog/forms.py", "docs", {"examples/blog/models.py": MODEL}),
        ("docs/tests.py", "test", {"docs/models.py": MODEL}),
        ("docs/migrations/0001_a.py", "generated", {"docs/models.py": MODEL}),
        ("vendor/six.py", "vendored", {"calc.py": "from vendor import six"}),
        ("a_pb2.py", "generated", {"calc.py": "import a_pb2"}),
        ("dist/a.js", "generated", {"package.json": '{"main": "dist/a.js"}', "a.js": "import './dist/a'"}),
        ("migrations/1700-a.ts", "generated", {"db.ts": "import './migrations/1700-a'"}),
        ("examples/next/app/page.tsx", "docs", {}),
        ("pages/docs/a.ts", "docs", {"package.json": "["}),
        ("pages/a.test.tsx", "test", {"package.json": NEXT}),
        ("pages/__tests__/util.tsx", "test", {"package.json": NEXT}),
        ("src/test/util.ts", "test", {"src/a.stories.tsx": "import './test/util'"}),
        ("docs/a.ts", "docs", {"a.ts": "// import './docs/a'\nimport type { A } from './docs/a'"}),
        (".github/actions/test/action.yml", "config", {}),
        (".github/actions/docs/action.yml", "config", {}),
    ],
)
def test_other_uses_leave_the_role_alone(repo, path, role, others):
    assert role_of_new(repo, path, others) == role


@pytest.mark.parametrize("content", [TEST, "def check(total):\n    assert total == 2\n"])
def test_a_change_cannot_hide_a_test_by_importing_it(repo, content):
    repo.change({"tests/sums.py": content}, {"tests/sums.py": CODE, "calc.py": "import tests.sums"})
    assert repo.measure().files[1].role == "test"


def test_a_file_that_holds_tests_is_a_test_though_it_is_imported(repo):
    assert role_of_new(repo, "calc_test.py", {"calc.py": "import calc_test"}, TEST) == "test"


def test_a_deleted_file_has_the_role_that_it_had(repo):
    repo.change({"calc.py": "import docs.a", "docs/a.py": CODE}, {"calc.py": "", "docs/a.py": None})
    assert repo.measure().files[1].role == "implementation"


@pytest.mark.parametrize("package", ["snippets", "templates", "shop/templates"])
def test_an_undefined_name_is_found_in_a_package_named_like_samples(repo, package):
    repo.change({f"{package}/__init__.py": ""}, {f"{package}/show.py": "def show():\n    return missing\n"})
    review = repo.review(tests=False, history=False)
    assert "undefined-name" in [finding.check for finding in review.findings]


def test_material_for_tests_and_generators_stays_a_sample(repo):
    samples = [
        *("tests/fixtures/__init__.py", "testdata/a.py", "tests/test_data/a.py", "templates/a.py"),
        *("testing/example_scripts/test_a.py", "{{name}}/a.py", "tests/templates/__init__.py"),
    ]
    others = ["pkg/fixtures/plans.py", "tests/templates/test_render.py", "web/templates/Mail.tsx"]
    users = {"pkg/a.py": "from .fixtures import plans", "web/a.ts": "import './templates/Mail'"}
    repo.change({**dict.fromkeys(samples + others, ""), **users}, {"README": ""})
    assert list(filter(roles_of(repo).is_sample, samples + others)) == samples


def test_settings_and_marks_apply_to_unchanged_files(repo):
    before = {"qa/a.py": "import docs.a", "docs/a.py": "", "fixtures/a.py": "", "made.py": "# @generated"}
    repo.change(before, {"README": ""})
    roles = roles_of(repo, test=["qa/"], implementation=["fixtures/"])
    assert [roles.of(path) for path in before] == ["test", "docs", "implementation", "generated"]
    assert roles.by_name("made.py") == "implementation"
    assert not roles.is_sample("fixtures/a.py")


def test_a_partial_clone_fetches_nothing_for_evidence(repo, tmp_path):
    repo.change({"calc.py": "import json", "docs/a.py": CODE}, {"docs/a.py": "rate = 2"})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "partial", "--filter=blob:none", "--no-checkout")
    clone.measure(base="origin/main")
    assert repo.git("rev-parse", "HEAD:calc.py") not in Repository.open(clone.path).objects
