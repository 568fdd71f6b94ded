"""Saves a source, and the standing of the publisher whose own source it is."""

from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db import transaction

from aggregator import domains, publishers
from aggregator.models import Publisher
from scraper.models import Source
from scraper.urls import clean_url, host_of, with_web_scheme


@dataclass(frozen=True)
class NewSource:
    url: str
    kind: str = Source.Kind.FEED
    name: str = ""
    category: str = ""
    selector: str = ""
    # The publisher, where the source's own address does not say.
    domain: str = ""
    standing: str = ""
    enabled: bool = True

    def checked(self) -> "NewSource":
        """With its publisher worked out. Raises ValidationError or BadAddress."""
        clean_url(self.url)
        domain = host_of(with_web_scheme(self.domain)) if self.domain else self._own_domain()
        if self.standing and not domain:
            raise ValidationError("This source carries others' work, so give the domain that the standing is for.")
        if len(self.selector) > 500:
            raise ValidationError("The selector is longer than 500 characters.")
        publishers.check_standing(domain, self.standing)
        return replace(self, domain=domain, name=self.name[:200])

    def _own_domain(self) -> str:
        host = host_of(self.url)
        unowned = (Source.Kind.NEWSAPI, Source.Kind.X, Source.Kind.RATINGS)
        if self.kind in unowned or domains.carries_others_work(host):
            return ""
        known = Publisher.objects.filter(domain__in=domains.lineage(host)).values_list("domain", flat=True)
        return domains.publisher_domain(host, set(known))


def add(new: NewSource) -> tuple[Source, bool]:
    """Takes a checked source. One that is already here gets the details given, and keeps the others."""
    details = {"name": new.name, "category": new.category, "selector": new.selector, "domain": new.domain}
    with transaction.atomic():
        source, created = Source.objects.get_or_create(
            url=new.url, defaults=details | {"kind": new.kind, "enabled": new.enabled}
        )
        if not created:
            if new.selector and new.selector != source.selector:
                source.start_afresh()
            details |= {"name": source.name or new.name, "domain": source.domain or new.domain}
            for name, value in details.items():
                setattr(source, name, value or getattr(source, name))
            source.save()
    if new.domain:
        publishers.register(new.domain, new.name, new.standing)
    return source, created
