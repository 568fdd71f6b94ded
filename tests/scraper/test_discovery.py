import gzip

import pytest

from scraper.discovery import discover, identify
from scraper.errors import BadAddress, ScraperError
from scraper.models import Source
from tests.scraper.samples import entry, polled, rss, sitemap

pytestmark = pytest.mark.django_db
SECTION = """<html><head><title>World</title></head><body>
<nav><a href="/guides/how-to-read-us">How to read this newspaper</a></nav>
<a href="/world/old-bridge-to-reopen"><img src="a.jpg"></a>
<a href="/world/old-bridge-to-reopen?utm_source=a"><h2>Old bridge to reopen in May</h2><p>Teaser</p></a>
<div class="more"><a href="/2026/ferry">Ferry fares rise for a third year</a></div>
<a href="/topics/rivers-and-their-bridges">All about rivers and bridges</a>
<a href="https://ads.example/buy-a-new-boat">Buy a new boat at half price</a></body></html>"""


def titles(found):
    return [item.title for item in found.items]


@pytest.mark.parametrize(
    ("address", "kind", "url"),
    [
        (" herald.example/feed ", "feed", "https://herald.example/feed"),
        ("feed://herald.example/feed", "feed", "http://herald.example/feed"),
        ("@desk@social.example", "feed", "https://social.example/@desk.rss"),
        ("https://bsky.app/profile/herald.example", "feed", "https://bsky.app/profile/herald.example/rss"),
        ("@herald.bsky.social", "feed", "https://bsky.app/profile/herald.bsky.social/rss"),
        ("@Herald", "x", "https://x.com/herald"),
        ("https://mobile.twitter.com/Herald?s=20", "x", "https://x.com/herald"),
        ("x.com/search?q=old%20bridge&f=live", "x", "https://x.com/search?q=old+bridge"),
        ("https://newsapi.org/v2/everything?q=a&apiKey=k", "newsapi", "https://newsapi.org/v2/everything?q=a"),
    ],
)
def test_addresses_as_people_paste_them(address, kind, url):
    assert identify(address) == (kind, url)


@pytest.mark.parametrize("address", ["", "two words", "ftp://herald.example", "https://x.com/a/status/1"])
def test_what_is_no_source_is_refused(address):
    with pytest.raises(BadAddress):
        identify(address)


@pytest.mark.parametrize(
    ("pasted", "feed"), [("/f.xml", "/f.xml"), ("/told", "/f.xml"), ("/", "/rss"), ("/@desk", "/@desk.rss")]
)
def test_a_feed_is_found(server, pasted, feed):
    server.serve("/", SECTION)
    server.serve(
        "/told", SECTION.replace("<title>", '<link rel="alternate" type="application/rss+xml" href="f.xml"><title>')
    )
    url = server.serve(feed, rss(entry()))
    found = discover(server.url + pasted)
    assert (found.kind, found.url, found.name, titles(found)) == ("feed", url, "The Herald", ["Story 1"])


def test_a_news_sitemap_is_found_behind_robots_txt_and_an_index(server):
    parts = [server.serve(f"/{n}.xml", "<urlset><url><loc>/about</loc></url></urlset>") for n in range(5)]
    parts.append(server.serve("/news.xml.gz", gzip.compress(sitemap(("/a", "Bridge shut")).encode())))
    listed = "".join(f"<sitemap><loc>{part}</loc></sitemap>" for part in parts)
    index = server.serve("/all.xml", f"<sitemapindex>{listed}</sitemapindex>")
    server.serve("/robots.txt", f"Sitemap: {index}")
    for address in (server.serve("/", SECTION), index):
        found = discover(address)
        assert (found.kind, found.url, found.warning, titles(found)) == ("site", index, "", ["Bridge shut"])


@pytest.mark.parametrize("path", ["/", "/world"])
def test_failing_those_the_pages_article_links_are_taken(server, path):
    found = discover(server.serve(path, SECTION))
    assert (found.kind, titles(found)) == ("site", ["Old bridge to reopen in May", "Ferry fares rise for a third year"])


def test_a_selector_picks_the_links(server):
    url = server.serve("/world", SECTION)
    assert titles(discover(url, "div.more")) == ["Ferry fares rise for a third year"]
    for selector, cause in (("div[", "not valid CSS"), ("table", "matches no link")):
        with pytest.raises(ScraperError, match=cause):
            discover(url, selector)


def test_a_site_source_yields_only_when_its_links_change_and_fails_aloud(server):
    source = Source.objects.create(kind="site", url=server.serve("/world", SECTION))
    assert len(polled(source).items) == 2
    server.serve("/world", SECTION + "<!-- another advertisement -->")
    assert polled(source).items == []
    server.serve("/world", "<html><body>Redesigned</body></html>")
    assert "No article links" in polled(source).error


def test_a_site_that_forbids_robots_is_not_scraped(server):
    server.serve("/robots.txt", "User-agent: *\nDisallow: /")
    source = Source.objects.create(kind="site", url=server.serve("/world", SECTION))
    assert "robots.txt" in polled(source).error
    assert len(server.requests) == 1
    with pytest.raises(ScraperError, match=r"robots\.txt"):
        discover(source.url)


def test_a_sitemap_that_unpacks_without_end_is_refused(server):
    with pytest.raises(ScraperError, match="unpacks to over"):
        discover(server.serve("/big.gz", gzip.compress(bytes(11_000_000), 1)))
