import io
import json

import pytest
from django.core.management import call_command


@pytest.fixture
def winnow(db):
    """Runs a command and gives its output: parsed, or as text with `raw`."""

    def run(*arguments, raw=False):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
        return out.getvalue() if raw else [json.loads(line) for line in out.getvalue().splitlines()]

    return run


@pytest.fixture
def file(tmp_path):
    """Writes text as it is, or records as JSON Lines."""

    def write(content):
        path = tmp_path / "input"
        path.write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)))
        return path

    return write
