"""Winnow's own settings, pointed at a throw-away folder and kept off the network."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="winnow-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ |= {
    "WINNOW_DATA_DIR": _folder,
    "WINNOW_OFFLINE": "true",
    "WINNOW_FETCH_ALLOW": "127.0.0.1",
    "WINNOW_DEFAULT_SOURCES": "false",
    "NEWSAPI_KEY": "",
    "TWITTER_BEARER_TOKEN": "",
    # Playwright's synchronous API keeps an event loop in the test's thread.
    "DJANGO_ALLOW_ASYNC_UNSAFE": "true",
}

from winnow.settings import *  # noqa: E402, F403

DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
