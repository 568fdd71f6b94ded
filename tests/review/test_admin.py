import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from accounts.models import User
from aggregator.models import Article, Listing, Publisher, Story
from review import queue
from review.models import Correction, Verdict
from scraper.models import Source
from tests.factories import make_article
from tests.review.helpers import add_reports, decide, held, statuses, undo_last

APPS = ("scraper", "aggregator", "winnow", "accounts", "review", "reader")
MODELS = [model for app in APPS for model in apps.get_app_config(app).get_models() if model._meta.managed]


def page(model, view, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


@pytest.fixture
def article(editor):
    article = held(tags=["Spice"])
    Listing.objects.create(source=Source.objects.create(url="https://herald.example/feed"), article=article)
    add_reports(article, 1)
    decide(editor, article)
    undo_last(editor)
    queue.note_opened(article, editor)
    return article


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.__name__)
def test_every_model_has_its_pages(admin_client, article, model):
    assert admin_client.get(page(model, "changelist"), {"q": "e"}).status_code == 200
    for row in model.objects.all()[:1]:
        assert admin_client.get(page(model, "change", admin.utils.quote(row.pk))).status_code == 200


@pytest.mark.parametrize("model", [Article, Story, Verdict, Correction])
def test_not_even_a_superuser_gets_round_the_log(admin_client, article, model):
    pk = model.objects.get().pk
    for url in (page(model, "add"), page(model, "change", pk), page(model, "delete", pk)):
        assert admin_client.post(url, {"status": "approved", "post": "yes"}).status_code == 403


def test_a_new_standing_and_name_reach_the_articles_and_cards(admin_client):
    article = make_article()
    url = page(Publisher, "change", article.publisher_id)
    admin_client.post(url, {"name": "The Herald", "standing": "unrated"})
    assert Story.objects.get().outlet == "The Herald"
    admin_client.post(url, {"name": "The Herald", "standing": "blocked"})
    assert (statuses(article), Story.objects.visible().count()) == (["held"], 0)


def test_a_pasted_address_becomes_a_domain_and_a_shared_host_is_not_trusted(admin_client):
    for domain in ("https://WWW.Herald.example/news", "youtube.com", "not a domain"):
        admin_client.post(page(Publisher, "add"), {"domain": domain, "name": "Name", "standing": "trusted"})
    assert list(Publisher.objects.values_list("domain", "standing", "chosen")) == [("herald.example", "trusted", True)]


def test_a_source_needs_a_web_address(admin_client):
    for url in ("ftp://herald.example/feed", "https://herald.example/feed"):
        admin_client.post(page(Source, "add"), {"kind": "feed", "url": url})
    assert Source.objects.get().url == "https://herald.example/feed"


def test_sources_and_users_can_be_deleted_and_the_log_stays(admin_client, article):
    for row in [Source.objects.get(), *User.objects.filter(is_superuser=False)]:
        assert admin_client.post(page(type(row), "delete", row.pk), {"post": "yes"}).status_code == 302
    assert (Source.objects.count(), User.objects.count(), Verdict.objects.get().article) == (0, 1, article)


def test_a_source_is_edited_without_showing_the_key_in_its_address(admin_client):
    source = Source.objects.create(url="https://herald.example/feed?api_key=hunter2", etag="old")
    url = page(Source, "change", source.pk)
    assert "hunter2" not in admin_client.get(url).text + admin_client.get(page(Source, "changelist")).text
    admin_client.post(url, {"selector": "main a"})
    assert list(Source.objects.values_list("url", "selector", "etag")) == [(source.url, "main a", "")]
