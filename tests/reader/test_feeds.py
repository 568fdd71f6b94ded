import io

import feedparser

from tests.factories import make_article
from tests.reader.helpers import change, soup


def entries(response):
    feed = feedparser.parse(io.BytesIO(response.content))
    assert feed.version == "atom10" and not feed.bozo
    return feed.entries


def titles(response):
    return sorted(entry.title for entry in entries(response))


def test_each_tab_and_tag_has_a_feed_that_its_page_names(client):
    make_article("Goal", category="sports")
    make_article("Rain", tags=["Monsoon"])
    for page, expected in (("/", ["Goal", "Rain"]), ("/sports/", ["Goal"]), ("/tag/monsoon/", ["Rain"])):
        address = page + soup(client.get(page)).find(type="application/atom+xml")["href"]
        assert titles(client.get(address)) == expected


def test_markup_and_control_characters_do_not_break_a_feed(client):
    article = make_article("Fish \x0b& chips", summary="<img src=x> is \x01text")
    [entry] = entries(client.get("/feed.atom"))
    assert (entry.title, entry.link) == ("Fish & chips", article.url)
    assert "&lt;img src=x&gt; is text" in entry.summary


def test_an_unchanged_feed_answers_304(client):
    make_article()
    etag = client.get("/feed.atom")["ETag"]
    assert client.get("/feed.atom", headers={"If-None-Match": etag}).status_code == 304
    make_article()
    assert client.get("/feed.atom", headers={"If-None-Match": etag}).status_code == 200


def test_a_private_feed_follows_preferences_until_it_is_revoked(client, reader):
    def renew():
        return soup(client.post("/accounts/feed/", follow=True)).select_one("[href^='/private/']")["href"]

    for title, category in (("Goal", "sports"), ("Gold medal", "sports"), ("Summit", "world")):
        make_article(title, category=category)
    client.post("/accounts/", {"categories": ["sports"]})
    change(client, "mute-word:gold")
    old, new, stranger = renew(), renew(), type(client)()
    assert titles(stranger.get(new)) == ["Goal"]
    assert len(titles(client.get("/feed.atom"))) == 3
    client.post("/accounts/feed/", {"revoke": ""})
    assert {stranger.get(address).status_code for address in (old, new, "/private/.atom")} == {404}
