"""SQLite takes a NUL, a long string or a huge number where PostgreSQL raises. No page may fail on either."""

import re

import pytest
from django.core.cache import cache
from django.urls import URLResolver, get_resolver

from accounts.models import User
from tests.factories import make_article

ODD = ["a\0b", "9" * 25, "x" * 3000, "%_\\'"]
FIELDS = "q after page category since tag words publisher login email username text url name domain reason note next"
PARAMETER = re.compile(r"<[^>]+>|\(\?P<\w+>[^)]+\)")


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern).strip("^$").replace("\\.", ".")
        if not isinstance(each, URLResolver):
            yield route
        elif each.app_name != "admin":
            yield from routes(each.url_patterns, route)


@pytest.mark.parametrize("odd", ODD, ids=["nul", "number", "long", "wildcards"])
@pytest.mark.parametrize("signed_in", [False, True])
def test_no_route_fails(db, client, odd, signed_in):
    article, admin = make_article(), User.objects.create_superuser("admin")
    values = dict.fromkeys(FIELDS.split(), odd) | {"change": f"save:{odd}", "password": "wrong"}
    for route in routes(get_resolver().url_patterns):
        for path in {PARAMETER.sub(lambda _, value=value: value, route) for value in (odd, str(article.pk))}:
            if signed_in:
                client.force_login(admin)
            assert client.get(path, values).status_code != 500
            assert client.post(path, values).status_code != 500
    cache.clear()
