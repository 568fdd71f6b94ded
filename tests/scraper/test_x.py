import json
import logging
import time

import pytest
from django.utils import timezone

from scraper import x
from scraper.discovery import discover
from scraper.errors import NotYet
from scraper.models import Source
from tests.loopback import Reply
from tests.scraper.samples import article, polled

pytestmark = pytest.mark.django_db
TOKEN = "AAAAsecret"
TIMELINE, SEARCH = "/2/users/7/tweets", "/2/tweets/search/recent"
AUTHOR = {"id": "7", "name": "The Herald", "username": "herald", "profile_image_url": "https://img.example/h.jpg"}


def post(number, text="The bridge is shut", **fields):
    return {"id": str(number), "text": text, "author_id": "7", "created_at": "2026-03-02T11:12:00.000Z", **fields}


def timeline(posts):
    """Answers as X does: newest first, after since_id, a page at a time."""

    def answer(request):
        query = request.query
        fresh = [each for each in reversed(posts) if int(each["id"]) > int(query.get("since_id", 0))]
        start = int(query.get("next_token" if request.path == SEARCH else "pagination_token", 0))
        end = start + int(query["max_results"])
        if not fresh:
            return json.dumps({"meta": {"result_count": 0}})
        meta = {"newest_id": fresh[start]["id"]} | ({"next_token": str(end)} if fresh[end:] else {})
        return json.dumps({"data": fresh[start:end], "includes": {"users": [AUTHOR]}, "meta": meta})

    return answer


@pytest.fixture
def posts(server, settings):
    settings.TWITTER_BEARER_TOKEN, settings.X_URL = TOKEN, server.url
    posts = [post(1)]
    server.serve("/2/users/by/username/herald", json.dumps({"data": AUTHOR}))
    server.serve(TIMELINE, timeline(posts))
    server.serve(SEARCH, timeline(posts))
    return posts


@pytest.fixture
def source(posts):
    return Source.objects.create(kind="x", url="https://x.com/herald")


def test_default_accounts_come_with_the_token(settings):
    for token, count in (("", 0), (TOKEN, 3), (TOKEN, 3)):
        settings.TWITTER_BEARER_TOKEN = token
        x.ensure_sources()
        assert Source.objects.count() == count


@pytest.mark.parametrize("url", ["https://x.com/herald", "https://x.com/search?q=bridge"])
def test_polls_go_on_from_the_last_post_through_every_page(server, posts, url):
    source = Source.objects.create(kind="x", url=url)
    polled(source)
    posts += map(post, range(2, 152))
    assert [item.post_id for item in polled(source).items] == [str(number) for number in range(151, 1, -1)]
    assert (polled(source).items, source.cursor) == ([], "151")
    assert sum("username" in request.path for request in server.requests) <= 1


@pytest.mark.parametrize("name", ["note_tweet", "note_post"])
def test_a_lone_post_is_whole_and_carries_what_display_needs(posts, name):
    link = {"url": "https://t.co/a", "expanded_url": "https://x.com/b/status/2", "display_url": "x.com/b/st…"}
    posts[0][name] = {"text": "Fish &amp; chips\nfor all https://t.co/a", "entities": {"urls": [link]}}
    posts.append(post(2, referenced_tweets=[{"type": "retweeted", "id": "9"}]))
    (item,) = discover("@herald").items
    assert (item.url, item.title) == ("https://x.com/herald/status/1", "Fish & chips for all")
    assert (item.text, item.post_links) == (
        "Fish & chips\nfor all https://t.co/a",
        (("https://t.co/a", "x.com/b/st…"),),
    )
    assert (item.author, item.author_handle, item.author_avatar) == (
        "The Herald",
        "herald",
        "https://img.example/h.jpg",
    )


def test_a_post_with_a_link_yields_the_article_in_its_own_words(server, posts, source):
    page = server.serve("/bridge", article())
    links = (
        {"expanded_url": "https://short.example/a", "unwound_url": "https://herald.example/a", "title": "Card title"},
        {"expanded_url": page},
        {"expanded_url": server.url + "/missing"},
    )
    posts[:] = (post(number, entities={"urls": [link]}) for number, link in enumerate(links, 1))
    assert [(item.url, item.title, item.post_id) for item in polled(source).items] == [
        ("https://x.com/herald/status/3", "The bridge is shut", "3"),
        (page, "Footbridge to be rebuilt", ""),
        ("https://herald.example/a", "Card title", ""),
    ]


def test_the_daily_cap_stops_polls_and_loses_no_post(posts, source, settings):
    settings.X_DAILY_READS = 45
    polled(source)
    posts += map(post, range(2, 80))
    assert (len(polled(source).items), source.cursor) == (29, "1")
    assert "WINNOW_X_DAILY_READS" in polled(source).error
    assert x.checks_left() == 15


@pytest.mark.parametrize(
    ("status", "words", "failures", "wait"),
    [
        (401, "TWITTER_BEARER_TOKEN", 1, 300),
        (402, "credit", 0, 3600),
        (429, "rate limit", 0, 800),
        (503, "503", 1, 300),
    ],
)
def test_each_refusal_is_reported_and_rescheduled(server, source, settings, caplog, status, words, failures, wait):
    caplog.set_level(logging.DEBUG)
    headers = {"x-rate-limit-reset": str(int(time.time()) + 800)}
    server.serve(TIMELINE, Reply(json.dumps({"detail": f"Refused {TOKEN}"}), status, headers))
    assert words in polled(source).error
    assert server.requests[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert TOKEN not in source.error + caplog.text
    assert (source.failures, x.checks_left()) == (failures, settings.X_DAILY_READS)
    assert (source.next_poll_at - timezone.now()).total_seconds() == pytest.approx(wait, abs=45)


def test_an_error_inside_a_200_is_reported(server, source):
    server.serve(TIMELINE, json.dumps({"errors": [{"detail": "The account is protected."}]}))
    assert "protected" in polled(source).error


def test_a_search_drops_a_cursor_that_is_too_old(server, posts):
    stale = Reply(json.dumps({"errors": [{"message": "'since_id' must be newer"}]}), 400)
    server.serve(SEARCH, lambda request: stale if "since_id" in request.query else timeline([post(9)])(request))
    source = Source.objects.create(kind="x", url="https://x.com/search?q=bridge", cursor="1")
    assert (len(polled(source).items), source.cursor) == (1, "9")


def test_deleted_protected_and_edited_posts_are_named(server, posts, settings):
    kinds = {"2": "resource-not-found", "3": "not-authorized-for-resource", "5": "about:blank"}
    errors = [{"resource_id": key, "type": f"https://api.x.com/2/problems/{kind}"} for key, kind in kinds.items()]
    data = [post(1, edit_history_tweet_ids=["1"]), post(4, edit_history_tweet_ids=["4", "8"])]
    server.serve("/2/tweets", json.dumps({"data": data, "errors": errors}))
    assert x.deleted("12345") == {"2", "3", "4"}
    settings.X_DAILY_READS = 6
    with pytest.raises(NotYet):
        x.deleted("12345")
