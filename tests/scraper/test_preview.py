import json

from django.core.management import call_command

from tests.scraper.samples import article, entry, rss, sitemap


def test_preview_prints_each_address_in_order_and_goes_on_after_errors(server, capsys):
    dated = entry(extra="<pubDate>2 Mar 2026 16:42 IST</pubDate>", title="Footbridge to be rebuilt - Herald")
    feed = server.serve("/feed", rss(dated, dated, "<item/>"))
    page, news = server.serve("/page", article()), server.serve("/map", sitemap(("/a", "Bridge shut")))
    call_command("preview", feed, "nonsense", server.url + "/missing", page, news)
    printed = capsys.readouterr()
    first, second, *others = map(json.loads, printed.out.splitlines())
    assert first == second
    assert first == {
        "source": feed,
        "url": "https://herald.example/1",
        "title": "Footbridge to be rebuilt - Herald",
        "text": "",
        "published": "2026-03-02T11:12:00+00:00",
    }
    assert [row.get("title") for row in others] == [None, None, "Footbridge to be rebuilt", "Bridge shut"]
    assert "404" in others[1]["error"]
    assert "1 of 3 entries" in printed.err
