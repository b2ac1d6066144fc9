"""The App's real processes, and a project on the emulator that it is installed on."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from uuid import uuid4

import requests
import sqlalchemy

from tests.support.emulator import HostedRepository
from tests.support.emulator_proxy import APP, Answer
from tests.support.emulator_server import APP_IDS, free_port
from tests.support.waiting import wait_for
from tests.support.webhooks import SECRET, Delivery
from tests.support.workflow import Project

INSTALLATION = APP_IDS[APP]


class Process:
    def __init__(self, app, arguments):
        self._app, self.arguments, self.port = app, arguments, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_file = app.folder / f"{self.port}.log"
        self.start()

    def start(self):
        command = [self._app.python, "-m", "reviewer", "app", *self.arguments, f"--port={self.port}"]
        with self.log_file.open("a") as log:
            self.popen = subprocess.Popen(
                command, env=self._app.environ, cwd=self._app.folder, stdout=log, stderr=log, process_group=0
            )

    def is_up(self):
        assert self.popen.poll() is None, self.log
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", timeout=60).ok
        return False

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()

    @property
    def log(self):
        return self.log_file.read_text()


class App:
    """Its first process is the one that takes deliveries."""

    python = sys.executable

    def __init__(self, folder, emulator, git_server, **settings):
        self.folder, self.data, self.processes = folder, folder / "app data", []
        (folder / "key.pem").write_text(emulator.app_key)
        self.environ = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "GITHUB_API_URL": emulator.proxy.url,
            "GITHUB_SERVER_URL": git_server.url,
            "REVIEWER_APP_ID": str(APP_IDS[APP]),
            "REVIEWER_APP_KEY_FILE": str(folder / "key.pem"),
            "REVIEWER_APP_SECRET": SECRET,
            "REVIEWER_APP_DATA": str(self.data),
            **{f"REVIEWER_APP_{name.upper()}": str(value) for name, value in settings.items()},
        }
        url = settings.get("database_url", f"sqlite:///{self.data}/jobs.sqlite")
        self._database = sqlalchemy.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
        self._database.dispose()

    def start(self, *commands):
        started = [Process(self, command.split()) for command in commands or ["serve"]]
        self.processes += started
        for process in started:
            wait_for(process.is_up, lambda: self.log)
        return self

    def restart(self):
        self.processes[0].kill()
        self.processes[0].start()
        wait_for(self.processes[0].is_up, lambda: self.log)

    @property
    def url(self):
        return self.processes[0].url

    @property
    def log(self):
        return "".join(process.log for process in self.processes)

    def jobs(self, *statuses):
        table = "workflow_status" if self._database.name == "sqlite" else "dbos.workflow_status"
        with self._database.connect() as connection:
            rows = connection.exec_driver_sql(f"SELECT status, executor_id FROM {table}").all()
        return [row for row in rows if row.status in statuses or not statuses]

    def workers_at_work(self):
        return {job.executor_id for job in self.jobs("PENDING")}

    def is_idle(self):
        return not self.jobs("ENQUEUED", "PENDING", "DELAYED")


def supply_delivery_log(emulator):
    webhooks = emulator.webhooks

    def one(request):
        delivery = webhooks.sent[int(request.path.rpartition("/")[2])]
        return Answer.of(200, {"request": {"payload": json.loads(delivery.body)}})

    webhooks.reset()
    emulator.proxy.supply("GET", "^/app/hook/deliveries$", lambda _: Answer.of(200, webhooks.log()))
    emulator.proxy.supply("GET", "^/app/hook/deliveries/", one)


class InstalledProject(Project):
    def __init__(self, repo, hosted, emulator, git_server, app):
        super().__init__(repo, hosted, emulator, git_server)
        self.app, self.webhooks = app, emulator.webhooks
        git_server.tokens = emulator.proxy.logins
        self._elsewhere = HostedRepository(emulator, f"beside-{hosted.id}")
        self._elsewhere.call("POST", "/issues", {"title": "Markers"})

    def delivery(self, event, action=None, **fields):
        """For what the emulator does not announce."""
        repository = {"id": self.hosted.id, "full_name": self.hosted.full_name}
        payload = {"installation": {"id": INSTALLATION}, "repository": repository, **fields}
        return Delivery.of(event, payload | ({"action": action} if action else {}))

    def announce(self, event, action=None, **fields):
        self.webhooks.waiting.append(self.delivery(event, action, **fields))
        return self

    def push(self, files):
        before = self.head
        super().push(files)
        return self.announce(
            "pull_request", "synchronize", pull_request={"number": self.number}, before=before
        )

    def deliver(self):
        self._hear_out()
        self.webhooks.send(self.app.url)

    def _hear_out(self):
        """The emulator announces a change after it has answered, so wait for a later announcement."""
        marker = str(uuid4())
        self._elsewhere.call("POST", "/issues/1/comments", {"body": marker})
        (last,) = wait_for(lambda: [each for each in self.webhooks.waiting if marker.encode() in each.body])
        self.webhooks.waiting.remove(last)

    def settle(self):
        """Deliver, until the App is done and GitHub has nothing more to say."""
        while True:
            self.deliver()
            wait_for(self.app.is_idle, lambda: self.app.log)
            self._hear_out()
            if not self.webhooks.waiting:
                return self

    def checks(self, commit=None):
        found = self.hosted.call("GET", f"/commits/{commit or self.head}/check-runs?filter=all")["check_runs"]
        return [run for run in found if run["name"] == "reviewer"]

    @property
    def check(self):
        (only,) = self.checks()
        return only

    @property
    def comment(self):
        comments = self.comments
        assert len(comments) == 1, self.app.log
        return comments[0]

    @property
    def mirror(self):
        return self.app.data / "mirrors" / f"{INSTALLATION}-{self.hosted.id}.git"
