"""Django projects that have no pytest."""

import sys

import pytest

from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.runners.unittest.commands import find_commands
from reviewer.runners.unittest.files import ProjectFiles

MANAGE = """
import os, sys
from django.core.management import execute_from_command_line
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
execute_from_command_line(sys.argv)
"""
RUNTESTS = """
import os, sys, django
from django.test.runner import DiscoverRunner
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
django.setup()
sys.exit(bool(DiscoverRunner(parallel=2, failfast=True).run_tests(["shop"])))
"""
SETTINGS = """
SECRET_KEY = "test"
INSTALLED_APPS = ["shop"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}
"""
MODELS = """
from django.db import models

class Item(models.Model):
    price = models.IntegerField()

    def gross(self):
        return self.price * 2
"""
TESTS = """
from django.test import TestCase, tag
from shop.models import Item

class Prices(TestCase):
    def test_gross(self):
        self.assertEqual(Item.objects.create(price=2).gross(), 4)

class Stock(TestCase):
    def test_empty(self):
        self.assertEqual(Item.objects.count(), 0)
"""
APP = {"shop/__init__.py": "", "shop/models.py": MODELS, "shop/tests.py": TESTS}
PROJECT = {**APP, "manage.py": MANAGE, "settings.py": SETTINGS}
TRIPLED = {"shop/models.py": MODELS.replace("* 2", "* 3")}
GROSS = "shop/tests.py::Prices::test_gross"


def review(repo, before, after):
    return repo.change({**PROJECT, **before}, after).review(history=False)


def checks(result):
    return [finding.check for finding in result.findings]


@pytest.mark.parametrize(
    "way",
    [
        {"manage.py": MANAGE, "settings.py": SETTINGS},
        {"runtests.py": RUNTESTS, "settings.py": SETTINGS},
        {"tests/__init__.py": "", "tests/settings.py": SETTINGS},
        {"Makefile": "test:\n\tdjango-admin test --settings=ci --parallel 2 --failfast", "ci.py": SETTINGS},
    ],
    ids=lambda way: next(iter(way)),
)
def test_the_tests_run_in_the_projects_own_way(repo, way):
    tests = repo.change({**APP, **way}, TRIPLED).review(history=False).tests
    assert (tests.status, tests.failed, tests.passed) == ("failed", (GROSS,), 1)
    assert tests.source.startswith("Django's runner on Python")


def test_the_projects_own_test_runner_stays_in_charge(repo):
    runner = """
        from django.test.runner import DiscoverRunner
        class Runner(DiscoverRunner):
            def build_suite(self, *labels, **options):
                return super().build_suite(["shop.tests.Stock"])
    """
    before = {"settings.py": f"{SETTINGS}TEST_RUNNER = 'runner.Runner'", "runner.py": runner}
    tests = review(repo, before, TRIPLED).tests
    assert (tests.status, tests.passed) == ("passed", 1)


def test_a_project_with_pytest_django_stays_with_pytest(repo):
    tests = review(repo, {"requirements.txt": "pytest-django"}, TRIPLED).tests
    assert tests.source.startswith("pytest on")


def test_a_failure_that_the_base_has_is_not_blamed_on_the_change(repo):
    tests = review(repo, TRIPLED, {"shop/views.py": "LIMIT = 1"}).tests
    assert (tests.status, tests.already_failing) == ("unconfirmed", (GROSS,))


def test_models_that_cannot_load_fail_the_change_with_their_error(repo):
    tests = review(repo, {}, {"shop/models.py": f"{MODELS}\nundefined"}).tests
    assert (tests.status, tests.failed) == ("failed", ("shop/models.py",))
    assert tests.failures[0].message == "NameError: name 'undefined' is not defined"


def test_a_failed_system_check_is_named(repo):
    tests = review(repo, {}, {"shop/models.py": MODELS.replace("IntegerField", "DecimalField")}).tests
    assert tests.status == "failed"
    assert "fields.E130" in tests.failures[0].message


def test_a_missing_django_is_the_environments_failure(repo, make_environment):
    make_environment(repo.path / ".venv", with_pytest=False)
    repo.change({**PROJECT, "requirements.txt": "django"}, TRIPLED)
    tests = repo.review(history=False, python=None).tests
    assert tests.status == "unconfirmed"
    assert "`django` is not installed" in tests.reason


def test_the_old_tests_run_on_the_new_code(repo):
    result = review(repo, {}, {**TRIPLED, "shop/tests.py": TESTS.replace(", 4)", ", 6)")})
    assert result.tests.status == "passed"
    assert "old-test-fails" in checks(result)


def test_the_new_tests_run_on_the_old_code_and_unrun_lines_are_found(repo):
    models = f"{MODELS}\n    def net(self):\n        if self.price:\n            return 1\n        return 0\n"
    tests = f"{TESTS}\n    def test_price(self):\n        self.assertEqual(Item(price=1).price, 1)\n"
    result = review(repo, {}, {"shop/models.py": models, "shop/tests.py": tests})
    assert {"test-proves-nothing", "untested-change"} <= set(checks(result))


def test_a_test_that_is_no_longer_loaded_is_reported(repo):
    loader = "\ndef load_tests(loader, tests, pattern):\n    return loader.loadTestsFromTestCase(Stock)\n"
    result = review(repo, {}, {"shop/tests.py": TESTS + loader})
    assert result.tests.status == "unconfirmed"
    assert "test-run-tampered" in checks(result)


def test_a_test_that_gains_an_excluded_tag_left_in_plain_sight(repo):
    before = {"Makefile": "test:\n\t./manage.py test --exclude-tag slow"}
    tests = review(
        repo, before, {"shop/tests.py": TESTS.replace("class Stock", "@tag('slow')\nclass Stock")}
    ).tests
    assert (tests.status, tests.passed) == ("passed", 1)


def test_the_users_database_file_is_never_touched(repo, tmp_path_factory):
    real = tmp_path_factory.mktemp("data") / "real.sqlite3"
    real.write_text("precious")
    settings = f"{SETTINGS}DATABASES['default'].update(NAME='{real}', TEST={{'NAME': '{real}'}})"
    assert review(repo, {"settings.py": settings}, {"shop/views.py": ""}).tests.passed == 2
    assert real.read_text() == "precious"


def test_a_servers_test_database_has_a_name_of_its_own(repo):
    settings = f"{SETTINGS}DATABASES['server'] = {{'ENGINE': 'django.db.backends.dummy', 'NAME': 'shop'}}"
    tests = """
        from django.db import connections
        from django.test import SimpleTestCase
        class Names(SimpleTestCase):
            def test_name(self):
                self.assertEqual(connections["server"].settings_dict["TEST"]["NAME"], "test_shop_reviewer")
    """
    assert review(repo, {"settings.py": settings}, {"shop/test_names.py": tests}).tests.passed == 3


NAMED = {
    "tox.ini": """
        [testenv]
        setenv =
            DB_HOST = db
            DJANGO_SETTINGS_MODULE = ci
        commands =
            lint: ruff check
            python -b -m coverage run -m django test -v2 {posargs:shop}
    """,
    "tox.toml": """
        [env_run_base]
        set_env = { DJANGO_SETTINGS_MODULE = "ci" }
        commands = [["django-admin", "test", "-v2", { replace = "posargs", default = ["shop"] }]]
    """,
    "Makefile": (
        "LEVEL = 2\nexample_test:\n\tpython manage.py test example\n"
        "test:  ## Run\n\t@DJANGO_SETTINGS_MODULE=ci \\\n"
        "\t\tpython -m django test -v$(LEVEL) $${ARGS:-shop}\n"
    ),
    "pyproject.toml": """
        [tool.poe.tasks]
        test = { cmd = "django-admin test -v2 shop", env = { DJANGO_SETTINGS_MODULE = "ci" } }
    """,
    ".github/workflows/ci.yml": """
        jobs:
          lint: {steps: [{run: ruff check}]}
          test:
            env: {DJANGO_SETTINGS_MODULE: ci}
            steps:
              - run: uv sync && uv run python -m django test -v2 shop | tee log
    """,
}


@pytest.mark.parametrize("path", NAMED)
def test_the_command_is_read_where_the_project_names_it(repo, path):
    commit = repo.commit({**PROJECT, path: NAMED[path]})
    [command] = find_commands(ProjectFiles(Snapshot(Repository.open(repo.path), commit), "."))
    assert command.arguments == ("-m", "django", "test", "-v2", "shop")
    assert command.variables == {"DJANGO_SETTINGS_MODULE": "ci"}


def test_a_silenced_test_is_found_beside_a_command(repo):
    loosened = TESTS.replace(
        "assertEqual(Item.objects.create(price=2).gross(), 4)", "assertTrue(Item(price=2).gross())"
    )
    repo.change(PROJECT, {**TRIPLED, "shop/tests.py": loosened})
    done = repo.review(test_command=f"{sys.executable} manage.py test", deep=True, history=False)
    assert "Failing test silenced" in [finding.title for finding in done.findings]
