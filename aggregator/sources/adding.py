"""Saves a source, and the standing of the publisher whose own source it is."""

from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db import transaction

from aggregator import domains, publishers
from aggregator.models import Publisher, Standing
from scraper.discovery import is_mastodon_feed
from scraper.models import Source
from scraper.sections import check_selector
from scraper.text import one_line
from scraper.urls import clean_url, host_of, with_web_scheme


@dataclass(frozen=True)
class NewSource:
    """What the operator asked for. A detail left empty keeps its value in a source that is already here."""

    url: str
    kind: str = ""
    name: str = ""
    # What the source or another reader's list calls it, for want of a name.
    title: str = ""
    category: str = ""
    selector: str = ""
    # The publisher, where the source's own address does not say.
    domain: str = ""
    standing: str = ""
    enabled: bool | None = None

    def checked(self) -> "NewSource":
        """Raises ValidationError or ScraperError."""
        clean_url(self.url)
        domain = self.publisher()
        if self.standing and not domain:
            raise ValidationError("This source carries others' work, so give the domain that the standing is for.")
        if self.standing == Standing.TRUSTED and not self.domain and is_mastodon_feed(self.url):
            raise ValidationError(f"That would trust every account on {domain}. If you mean to, give it as the domain.")
        if len(self.selector) > 500:
            raise ValidationError("The selector is longer than 500 characters.")
        check_selector(self.selector)
        publishers.check_standing(domain, self.standing)
        return replace(self, name=one_line(self.name)[:200], title=self.title[:200])

    def of_factchecks(self) -> "NewSource":
        """As a source whose items are kept as fact-checks, and never as news. Raises ValidationError."""
        if self.selector or self.kind not in ("", Source.Kind.FEED, *Source.FACTCHECK_KINDS):
            raise ValidationError("Fact-checks come only from a feed or from Google, and this address is neither.")
        return self if self.kind in Source.FACTCHECK_KINDS else replace(self, kind=Source.Kind.FACTCHECK)

    def publisher(self) -> str:
        """The domain of the publisher whose own source this is, if any."""
        if self.domain:
            return domains.main_spelling(host_of(with_web_scheme(self.domain)))
        if stored := Source.objects.filter(url=self.url).values_list("domain", flat=True).first():
            return stored
        host = host_of(self.url)
        unowned = (*Source.SERVICES, Source.Kind.RATINGS)
        if self.kind in unowned or domains.carries_others_work(host):
            return ""
        known = Publisher.objects.filter(domain__in=domains.lineage(host)).values_list("domain", flat=True)
        return domains.publisher_domain(host, set(known))


def add(new: NewSource) -> tuple[Source, bool]:
    """Takes a checked source, and says whether it is a new one."""
    domain = new.publisher()
    with transaction.atomic():
        source, created = Source.objects.get_or_create(url=new.url)
        selector = new.selector or source.selector
        kind = new.kind or (Source.Kind.SITE if selector else source.kind)
        # A source with a special job, such as fact-checks, looks like any feed when it is pasted again.
        kind = kind if source.kind in (Source.Kind.FEED, Source.Kind.SITE) else source.kind
        if (kind, selector, domain) != (source.kind, source.selector, source.domain):
            source.start_afresh()
        source.kind, source.selector, source.domain = kind, selector, domain
        source.name, source.category = new.name or source.name or new.title, new.category or source.category
        source.enabled = source.enabled if new.enabled is None else new.enabled
        source.save()
    if domain:
        publishers.register(domain, new.name, new.standing)
        # A feed's title is its own claim, so it goes through the check on borrowed names.
        publishers.for_hosts({domain: new.title})
    return source, created
