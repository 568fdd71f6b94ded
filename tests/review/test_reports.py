import pytest
from django.urls import reverse

from aggregator.models import Story
from review.models import Report
from review.views.reports import REPORTS_A_DAY
from tests.factories import make_article
from tests.review.conftest import client_of
from tests.review.helpers import add_reports, statuses, waiting


def address(article):
    return reverse("review:report", args=[article.pk])


def test_a_report_reaches_the_queue_once(reader, editor):
    article, client = make_article(), client_of(reader)
    assert "Send report" in client.get(address(article)).text
    for reason in ("false", "satire"):
        assert "You have reported" in client.post(address(article), {"reason": reason}, follow=True).text
    assert Report.objects.get().reason == "false"
    assert waiting(editor) == [article]


def test_a_flood_of_reports_hides_nothing(db):
    article = make_article()
    add_reports(article, 100)
    assert (statuses(article), Story.objects.visible().count()) == (["shown"], 1)


def test_a_reader_has_a_daily_allowance(reader):
    client = client_of(reader)
    codes = [client.post(address(make_article()), {"reason": "false"}).status_code for _ in range(REPORTS_A_DAY + 1)]
    assert codes == [302] * REPORTS_A_DAY + [429]


@pytest.mark.parametrize("status", ["pending", "held", "rejected"])
def test_the_form_does_not_reveal_a_hidden_article(reader, status):
    assert client_of(reader).get(address(make_article(status=status))).status_code == 404


def test_a_report_needs_an_account_a_reason_and_a_post(client, reader):
    url, signed_in = address(make_article()), client_of(reader)
    assert "/login/" in client.post(url, {"reason": "false"}).url
    assert "My note" in signed_in.post(url, {"note": "My note"}).text
    assert signed_in.put(url).status_code == 405
    assert not Report.objects.exists()
