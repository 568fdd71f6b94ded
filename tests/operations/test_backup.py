import json
import shutil
import zipfile

import pytest
import requests

from tests.installations import Installation
from tests.samples import CRICKET, HOAX, RATES

FILL = """
from accounts.models import User
from aggregator.models import Article
from tests.review.helpers import add_reports, decide, undo_last
editor = User.objects.create_user("editor", muted_words={"चुनाव": "चुनाव"})
editor.groups.set([1])
first, _, hoax = Article.objects.order_by("url")
editor.saved.create(story=first.story)
add_reports(first, 1)
decide(editor, hoax), undo_last(editor), decide(editor, hoax, "satire", "Ha, \\"ha\\"\\nha")
"""


def import_articles(winnow, *docs):
    rows = [{"url": f"https://{name}.example/1", "title": title, "text": text} for name, (title, text) in docs]
    (winnow.folder / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
    winnow.run("import_articles", "news.jsonl")


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def stored(path):
    """Sorted, because the two databases order text differently."""
    return {name: sorted(data.splitlines()) for name, data in contents(path).items() if name != "manifest.json"}


def backed_up(winnow):
    winnow.run("backup", "backup.zip")
    return winnow.folder / "backup.zip"


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    winnow = Installation(tmp_path_factory.mktemp("original"))
    import_articles(winnow, ("a", CRICKET), ("b", RATES), ("c", HOAX))
    winnow.run("shell", "-c", FILL)
    (winnow.data / "models" / "own").mkdir(parents=True)
    (winnow.data / "models" / "own" / "network.onnx").write_bytes(b"weights")
    return backed_up(winnow)


@pytest.fixture(params=["sqlite", "postgresql"])
def winnow(request, tmp_path):
    url = request.getfixturevalue("postgresql").new_database() if request.param == "postgresql" else ""
    return Installation(tmp_path, DATABASE_URL=url)


def rewritten(backup, path, changes):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (contents(backup) | changes).items():
            archive.writestr(name, data)
    return path


def test_a_restored_site_is_the_same_goes_on_working_and_is_replaced_only_by_force(backup, winnow, tmp_path):
    winnow.run("restore", backup)
    assert {"files/secret-key", "files/models/own/network.onnx"} < stored(backup).keys()
    assert len(stored(backup)["tables/review_verdict.jsonl"]) == 2
    assert stored(backed_up(winnow)) == stored(backup)
    assert backup.stat().st_mode & 0o777 == (winnow.data / "secret-key").stat().st_mode & 0o777 == 0o600

    import_articles(winnow, ("d", CRICKET))
    with winnow.up() as site:
        assert CRICKET[0] in requests.get(f"{site.url}/search/?q=wickets").text
    assert winnow.sql("SELECT max(article_count) FROM aggregator_story") == [(2,)]

    assert "--force" in winnow.run("restore", backup, check=False).stderr
    # Its verdicts point at articles that it lacks, which shows only once every table is loaded.
    table = "tables/aggregator_article.jsonl"
    broken = rewritten(backup, tmp_path / "broken.zip", {table: contents(backup)[table].replace(b"\n[3,", b"\n[9,")})
    assert "nothing was changed" in winnow.run("restore", broken, "--force", check=False).stderr
    assert winnow.sql("SELECT count(*) FROM aggregator_article") == [(4,)]

    # Going back after an upgrade, to a backup that this database made.
    winnow.sql("INSERT INTO django_migrations VALUES (9999, 'aggregator', '9999_future', '2030-01-01 00:00:00')")
    winnow.sql("CREATE TABLE aggregator_future (id integer)")
    winnow.run("restore", "backup.zip", "--force")
    assert stored(backed_up(winnow)) == stored(backup)


def test_a_backup_from_an_older_version_is_migrated(backup, tmp_path, postgresql):
    old = Installation(tmp_path / "old")
    shutil.copytree(backup.parent / "data", old.data)
    old.run("migrate", "aggregator", "0005")
    new = Installation(tmp_path / "new", DATABASE_URL=postgresql.new_database())
    new.run("restore", backed_up(old))
    assert [row["status"] for row in new.rows("export_articles")].count("rejected") == 1


def test_another_programs_database_is_left_alone(backup, tmp_path, postgresql):
    winnow = Installation(tmp_path, DATABASE_URL=postgresql.new_database())
    winnow.sql("CREATE TABLE django_migrations AS SELECT 1 AS id, 'shop' AS app, '0001' AS name, now() AS applied")
    assert "another program's" in winnow.run("restore", backup, "--force", check=False).stderr
    assert winnow.sql("SELECT app FROM django_migrations") == [("shop",)]


def test_a_database_that_is_beyond_reading_is_replaced(backup, tmp_path):
    winnow = Installation(tmp_path)
    winnow.data.mkdir()
    (winnow.data / "winnow.sqlite3").write_bytes(b"ruined" * 5000)
    assert "--force" in winnow.run("restore", backup, check=False).stderr
    winnow.run("restore", backup, "--force")
    assert winnow.sql("SELECT count(*) FROM aggregator_article") == [(3,)]


def test_mistakes_are_named_and_harm_nothing(backup, tmp_path):
    winnow = Installation(tmp_path)
    manifest = json.loads(contents(backup)["manifest.json"])
    manifest["migrations"].append(["aggregator", "9999_future"])
    rewritten(backup, tmp_path / "future.zip", {"manifest.json": json.dumps(manifest)})
    (tmp_path / "half.zip").write_bytes(backup.read_bytes()[:5000])
    (tmp_path / "notes.txt").write_text("Notes")
    for *arguments, message in [
        ("restore", "absent.zip", "No such file"),
        ("restore", "half.zip", "only part of one"),
        ("restore", "future.zip", "newer Winnow"),
        ("backup", "notes.txt", "Choose another name"),
        ("backup", "empty.zip", "nothing to back up"),
    ]:
        done = winnow.run(*arguments, check=False)
        assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "future.zip", "half.zip", "notes.txt"]
    assert (tmp_path / "notes.txt").read_text() == "Notes"
