import pytest

RECORD = '#!/bin/sh\n{ echo "$1"; cat; } > seen\n'


def add_hook(path, text=RECORD):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o750)


def test_an_existing_hook_gets_its_input_and_comes_back_exactly(project):
    add_hook(project.hook)
    before = project.hook.stat()
    project.door("install")
    project.door("install")
    head = project.commit({"broken": ""})
    assert "Blocked" in project.push("feature").stdout
    line = f"refs/heads/feature {head} refs/heads/feature {'0' * 40}"
    assert (project.path / "seen").read_text() == f"origin\n{line}\n"

    assert [project.door("uninstall").exit_code for _ in range(2)] == [0, 0]
    assert list(project.hook.parent.iterdir()) == [project.hook]
    after = project.hook.stat()
    assert (after.st_ino, after.st_mode, project.hook.read_text()) == (before.st_ino, before.st_mode, RECORD)
    assert "reviewer" not in project.git("config", "--local", "--list", "--name-only")


def test_a_linked_hook_that_acts_on_its_name_still_stops_the_push(project):
    add_hook(project.hook.with_name("all"), '#!/bin/sh\ntest "$(basename "$0")" != pre-push\n')
    project.hook.symlink_to("all")
    project.door("install")
    assert (project.push("feature").returncode, project.runs) == (1, 0)
    project.door("uninstall")
    assert project.hook.readlink().name == "all"


def test_no_hook_is_lost_when_another_has_replaced_ours(project):
    add_hook(project.hook)
    project.door("install")
    add_hook(project.hook, "#!/bin/sh\n")
    assert project.door("install").exit_code == 2
    project.door("uninstall")
    assert {path.read_text() for path in project.hook.parent.iterdir()} == {RECORD, "#!/bin/sh\n"}


def test_a_global_folder_reviews_only_where_it_was_installed(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    project.git("config", "--global", "core.hooksPath", tmp_path / "shared")
    project.door("install")
    project.commit({"broken": ""})
    assert "Blocked" in project.push("feature").stdout
    other = project.clone(tmp_path / "other")
    assert project.push("feature", folder=other.path, to=str(project.remote)).returncode == 0


def test_our_script_may_be_committed(project):
    project.git("config", "core.hooksPath", ".githooks")
    project.door("install")
    project.commit({"broken": ""})
    assert "Blocked" in project.push("feature").stdout
    project.door("uninstall")
    assert project.push("feature").returncode == 0
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("folder", [".githooks", ".husky/_"])
def test_a_tracked_or_generated_hook_is_left_alone_with_the_line_to_add(project, folder):
    project.commit({".githooks/pre-push": RECORD})
    project.git("config", "core.hooksPath", folder)
    refused = project.door("install")
    assert refused.exit_code == 2
    assert "reviewer hook run" in refused.output
    assert project.git("status", "--porcelain") == ""
