"""The log's format. Messages quote feeds and servers, so each is kept to one line, and cleared of secrets."""

import logging
import re
from collections.abc import Iterable
from typing import Any

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# A reader's own feed and a link to reset a password carry their secret in the path, which a failed request logs.
_SECRET_PATH = re.compile(r"(/private/(?=[\w-]+\.atom)|/password/reset/key/)[\w-]+")
# A shorter one would blank out ordinary words.
SHORTEST_SECRET = 8


def is_no_health_report(record: logging.LogRecord) -> bool:
    """Django would log every 503 that a monitor gets, and without the cause, which the view logs."""
    return not (getattr(record, "status_code", 0) == 503 and "/healthz" in record.getMessage())


def name_the_setting(record: logging.LogRecord) -> bool:
    """Any scanner asks for a wrong host. Django answers with a traceback, and names a setting that operators lack."""
    record.msg, record.args = record.getMessage().replace("ALLOWED_HOSTS", "WINNOW_HOSTS"), ()
    record.exc_info = None
    return True


def _escaped(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


class Formatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        # The longest go first, since one may hold another.
        self.secrets = sorted((secret for secret in secrets if len(secret) >= SHORTEST_SECRET), key=len, reverse=True)

    def formatMessage(self, record: logging.LogRecord) -> str:
        return _escaped(super().formatMessage(record))

    def formatException(self, ei: Any) -> str:
        """Indented, so that no text within an exception can pass for a message."""
        return "\n".join(f"  {_escaped(line)}" for line in super().formatException(ei).split("\n"))

    def format(self, record: logging.LogRecord) -> str:
        text = _SECRET_PATH.sub(r"\1[secret]", super().format(record))
        for secret in self.secrets:
            text = text.replace(secret, "[secret]")
        return text
