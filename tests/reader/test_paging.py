import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator import grouping
from reader import paging
from tests.factories import make_article
from tests.reader.helpers import ago, edit, headlines, make_stories, next_page


def read_on(client, response):
    titles = []
    while address := next_page(response):
        response = client.get(address)
        titles += headlines(response)
    return titles, response


def test_paging_neither_skips_nor_repeats_while_stories_arrive_rise_and_fall(client):
    articles = make_stories(50)
    first = client.get("/")
    make_article("Just arrived")
    edit(articles[45], published=ago(seconds=1))
    edit(articles[2], published=ago(days=2))
    rest, last = read_on(client, first)
    assert sorted(headlines(first) + rest) == sorted([article.title for article in articles] + ["Just arrived"])
    assert "That is everything" in last.text


def test_a_story_already_read_does_not_return_through_a_merge(client):
    unread = make_article("Unread half", published=ago(days=1))
    articles = make_stories(25)
    first = client.get("/")
    grouping.merge([unread.story_id, articles[0].story_id])
    assert read_on(client, first)[0] == [article.title for article in articles[20:]]


def test_a_full_last_page_offers_no_empty_one(client):
    make_stories(paging.PAGE_SIZE)
    assert not next_page(client.get("/"))


def test_a_long_list_comes_to_a_stated_end(client, monkeypatch):
    monkeypatch.setattr(paging, "MAX_STORIES", 40)
    make_stories(45)
    rest, last = read_on(client, client.get("/"))
    assert len(rest) == 20 and "That is the end" in last.text


@pytest.mark.parametrize("cursor", ["-1", "1..2", "z" * 30, "१", "1." * 300 + "1", "1%00"])
def test_a_damaged_cursor_is_refused(client, cursor):
    assert client.get(f"/?after={cursor}").status_code == 400


@given(st.sets(st.integers(1, 10**12), max_size=paging.MAX_STORIES - 1))
def test_cursors_keep_their_ids(ids):
    assert paging.read_cursor(paging.write_cursor(ids)) == ids
