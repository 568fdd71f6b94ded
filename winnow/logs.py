"""The log's format. Messages quote feeds and servers, so each is kept to one line, and cleared of secrets."""

import logging
import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# A shorter one would blank out ordinary words.
SHORTEST_SECRET = 8


def is_no_health_report(record: logging.LogRecord) -> bool:
    """Django would log every 503 that a monitor gets, and without the cause, which the view logs."""
    return not (getattr(record, "status_code", 0) == 503 and "/healthz" in record.getMessage())


class Formatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self.secrets = [secret for secret in secrets if len(secret) >= SHORTEST_SECRET]

    def formatMessage(self, record: logging.LogRecord) -> str:
        return _CONTROL.sub(lambda found: repr(found[0])[1:-1], super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self.secrets:
            text = text.replace(secret, "[secret]")
        return text
