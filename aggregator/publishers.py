"""Finds and creates publishers, and changes their standing."""

from collections.abc import Mapping

from django.conf import settings
from django.core.exceptions import ValidationError

from aggregator import cards, domains, trust
from aggregator.batches import batched
from aggregator.bulk import update_rows
from aggregator.models import Article, Marker, Publisher, Standing, Status
from aggregator.wording import ERASED
from classifier import runtime


def for_hosts(names: Mapping[str, str]) -> dict[str, Publisher]:
    """Each host's publisher. A new one takes the name given for its host, or else its domain."""
    candidates = {domain for host in names for domain in domains.lineage(host)}
    known = Publisher.objects.in_bulk(candidates, field_name="domain")
    found = {}
    for host, name in names.items():
        domain = domains.publisher_domain(host, known)
        if domain not in known:
            known[domain] = Publisher.objects.get_or_create(domain=domain, defaults={"name": domain})[0]
        found[host] = known[domain]
        if name and found[host].name == domain and not domains.carries_others_work(domain):
            found[host].name = name[:200]
            found[host].save(update_fields=["name"])
    return found


def register(domain: str, name: str, standing: str = "") -> Publisher:
    """The publisher at exactly this domain. A standing, where given, is the operator's choice."""
    publisher, _ = Publisher.objects.get_or_create(domain=domain, defaults={"name": name[:200] or domain})
    if standing:
        set_standing(publisher, standing)
    return publisher


def check_standing(domain: str, standing: str) -> None:
    if standing == Standing.TRUSTED and domains.carries_others_work(domain):
        raise ValidationError(f"{domain} carries others' work, so it cannot be trusted as a whole.")


def set_standing(publisher: Publisher, standing: str, chosen: bool = True) -> None:
    """Also applies the new standing to what the publisher has already published."""
    check_standing(publisher.domain, standing)
    publisher.standing, publisher.chosen = Standing(standing), chosen
    with Marker.lock("pipeline"):
        publisher.save(update_fields=["standing", "chosen"])
    undecided = Article.objects.filter(status__in=(Status.SHOWN, Status.HELD)).exclude(fingerprint=ERASED)
    for ids in batched(undecided.filter(publisher=publisher).order_by("-published").values_list("id", flat=True)):
        thresholds = runtime.load(settings.MODELS_DIR, settings.GPU).thresholds
        with Marker.lock("pipeline"):
            changed = []
            for article in undecided.filter(id__in=ids).select_related("publisher").defer("text"):
                before = article.status, article.flagged
                trust.apply(article, thresholds)
                if (article.status, article.flagged) != before:
                    changed.append(article)
            update_rows(changed, ("status", "flagged"))
            cards.refresh({article.story_id for article in changed if article.story_id})
