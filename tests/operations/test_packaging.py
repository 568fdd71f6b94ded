"""The wheel, in an environment that has its declared dependencies and nothing else; and the Docker files' commands."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest
import requests
import yaml
from django.conf import settings
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.installations import PATIENCE, Installation, eventually, free_port
from tests.operations.newsroom import Newsroom
from tests.samples import CRICKET, HOAX, RATES, rss

ROOT = settings.BASE_DIR


def needed(distribution, extras=(), seen=None):
    """The names of all that it requires, directly or not."""
    seen = {} if seen is None else seen
    for need in map(Requirement, distribution.requires or []):
        key = (canonicalize_name(need.name), *sorted(need.extras))
        if key not in seen and (not need.marker or any(need.marker.evaluate({"extra": e}) for e in ("", *extras))):
            seen[key] = need
            needed(metadata.distribution(need.name), need.extras, seen)
    return {name for name, *_ in seen}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Built from what .dockerignore lets through. Dependencies are linked in, so nothing is downloaded."""
    folder = tmp_path_factory.mktemp("wheel")
    source = folder / "source"
    source.mkdir()
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    venv.create(folder / "venv", symlinks=True)
    python = folder / "venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    install = ["--python", python, "install", "--quiet", "--no-index", "--no-deps", *source.glob("dist/*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    shutil.rmtree(source)

    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "venv"}))
    for name in needed(next(metadata.distributions(name="winnow", path=[str(site)]))):
        distribution = metadata.distribution(name)
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(distribution.locate_file(top))
    return folder / "venv"


def installed(environment, folder, **settings):
    winnow = Installation(folder, [environment / "bin" / "winnow"], **settings)
    for name in ("DJANGO_SETTINGS_MODULE", "PYTHON_DOTENV_DISABLED", "PYTHONPATH"):
        winnow.environment.pop(name, None)
    return winnow


def test_the_wheel_runs_outside_the_checkout(environment, tmp_path, server):
    winnow = installed(environment, tmp_path, XDG_DATA_HOME=str(tmp_path / "share"), WINNOW_DEFAULT_SOURCES="true")
    del winnow.environment["WINNOW_DATA_DIR"]
    (tmp_path / ".env").write_text("WINNOW_METRICS_TOKEN=a-token-for-the-tests\n")
    feed = server.serve("/feed", rss(("https://herald.example/1", CRICKET), ("https://siren.example/1", HOAX)))
    winnow.run("sources", "add", feed)
    assert len(winnow.rows("sources", "list")) > 50

    with winnow.up() as site:
        page = eventually(lambda: CRICKET[0] in (text := requests.get(f"{site.url}/sports/").text) and text)
        files = re.findall(r'"(/static/[^"]+)"', page)
        assert files
        for path in (*files, "/accounts/login/", "/static/admin/css/base.css"):
            assert requests.get(site.url + path).status_code == 200, path
        assert requests.get(f"{site.url}/metrics").status_code == 401
        assert requests.post(f"{site.url}/api/check/", json={"text": HOAX[1]}).status_code == 200
    assert (tmp_path / "share" / "winnow" / "data" / "winnow.sqlite3").exists()
    assert not list(environment.rglob("secret-key"))


def test_every_other_command_loads_without_the_extra(environment, tmp_path):
    load = """
from django.core.management import get_commands, load_command_class
for name, app in get_commands().items():
    name.startswith("train") or load_command_class(app, name)
"""
    assert installed(environment, tmp_path).run("shell", "-c", load).stderr == ""


@pytest.mark.parametrize("command", ["train", "train_topics"])
def test_training_without_the_extra_says_what_to_install(environment, tmp_path, command):
    rows = [
        f'"{n} {title}","{text}",{label}'
        for n in range(50)
        for (title, text), label in ((HOAX, "fake"), (RATES, "real"))
    ]
    (tmp_path / "labelled.csv").write_text("\n".join(["title,text,label", *rows]))
    done = installed(environment, tmp_path).run(command, "labelled.csv", check=False)
    assert (done.returncode, "[train]" in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr


@pytest.fixture(scope="module")
def services():
    return yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_the_containers_are_closed_to_the_network_have_no_default_secret_and_are_not_root(services):
    assert {name: each["ports"] for name, each in services.items() if "ports" in each} == {
        "web": ["127.0.0.1:8000:8000"]
    }
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")
    assert all("healthcheck" in each and "user" not in each for each in services.values())
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert re.findall(r"^USER (.+)", dockerfile, re.M) == ["1000:1000"]
    targets = {each["build"]["target"] for each in services.values() if "build" in each}
    assert targets == set(re.findall(r"^FROM base AS (.+)", dockerfile, re.M))


def test_the_compose_files_commands_and_health_checks_work(environment, services, tmp_path, server, postgresql, redis):
    """Only the addresses differ from the file's, since these processes share one host."""
    port = free_port()
    addresses = {
        "postgresql://winnow@postgres:5432/winnow": postgresql.new_database(),
        "redis://redis:6379/0": redis.url,
        "0.0.0.0:8000": f"127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{port}",
    }

    def here(text):
        return re.sub("|".join(map(re.escape, addresses)), lambda found: addresses[found[0]], text)

    ours = [each for each in services.values() if "build" in each and "profiles" not in each]
    shared = {name: here(services["web"]["environment"][name]) for name in ("DATABASE_URL", "REDIS_URL")}
    assert all(each["environment"] == services["web"]["environment"] for each in ours)
    with installed(environment, tmp_path, **shared) as winnow:
        for each in ours:
            assert each["command"][0] == "winnow"
            winnow.start(*map(here, each["command"][1:]))
        room = Newsroom(winnow, server, first=6)
        room.url = f"http://127.0.0.1:{port}"
        room.settles()
        for each in ours:
            _, name, *arguments = each["healthcheck"]["test"]
            subprocess.run([environment / "bin" / name, *map(here, arguments)], env=winnow.environment, check=True)
        for process in winnow.processes:
            process.terminate()
        assert [process.wait(PATIENCE) for process in winnow.processes] == [0] * 4
        assert winnow.complaints.replace("worker: Warm shutdown (MainProcess)", "").strip() == ""
