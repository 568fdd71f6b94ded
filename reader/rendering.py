"""HTML that many readers share, rendered once.

Each cache is keyed by everything that its template is given, and cards come fresh from the database on every request,
so none can show a stale story or another reader's choices.
"""

from collections.abc import Hashable, Iterable
from datetime import datetime
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from reader.cards import Card
from reader.visits import Visit


def age(moment: datetime, now: datetime) -> str:
    """Relative, so that it is right in every time zone."""
    minutes = int((now - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{minutes} min ago"
    if minutes < 48 * 60:
        return f"{minutes // 60} h ago"
    return f"{minutes // (24 * 60)} days ago"


@lru_cache(maxsize=3000)
def fragment(template: str, **context: Hashable) -> SafeString:
    return render_to_string(template, context)


def card_list(cards: Iterable[Card], visit: Visit | None = None, lead: bool = False) -> SafeString:
    now = timezone.now()
    return SafeString(
        "".join(
            fragment(
                "reader/card.html",
                card=card,
                age=age(card.last_published, now),
                new=bool(visit and visit.is_new(card.id)),
                lead=lead and not place,
            )
            for place, card in enumerate(cards)
        )
    )
