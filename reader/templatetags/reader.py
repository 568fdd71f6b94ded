from collections.abc import Hashable, Mapping
from datetime import datetime
from functools import cache

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.models import User
from aggregator.models import Category
from reader import images, posts, rendering
from reader.statements import SLOTS, Statement

register = template.Library()
register.filter("proxied", images.address)
register.filter("post_author", posts.author)
register.filter("post_text", posts.linked)

TABS = tuple(Category.choices)
TEASER = 160


@register.simple_tag
def shared(name: str, **context: Hashable) -> SafeString:
    """An include that sees only its arguments, and so is rendered once for each set of them."""
    return rendering.fragment(name, **context)


@register.simple_tag
def masthead(request: HttpRequest, tab: str) -> SafeString:
    user = request.user
    reader = user if user.is_authenticated else None
    return rendering.fragment(
        "reader/masthead.html",
        tabs=TABS,
        tab=tab,
        signed_in=bool(reader),
        signup_open=signup_open(),
        following=bool(reader and reader.followed_tags),
        editor=bool(reader and _editors().rows(reader.pk)),
        operator=bool(reader and reader.is_staff and reader.has_perm("scraper.change_source")),
    )


@cache
def _editors() -> Statement:
    """`has_perm` would add two ORM queries to every signed-in page."""
    editors = User.objects.with_perm("review.add_verdict", backend=settings.AUTHENTICATION_BACKENDS[0])
    return Statement(editors.filter(pk=SLOTS[0]).values_list("pk"))


@register.filter
def moment(when: datetime) -> SafeString:
    """In UTC, which the page's script turns into the reader's own time."""
    return format_html(
        '<time datetime="{}" data-local>{}</time>', when.isoformat(), f"{when.day} {when:%b %Y, %H:%M} UTC"
    )


@register.filter
def undo(extra_tags: str | None) -> str:
    """The change that takes back what a message reports, if it has one."""
    return (extra_tags or "").partition("undo=")[2]


@register.filter
def pairs(mapping: Mapping[str, str]) -> list[tuple[str, str]]:
    """In a template, `tags.items` would give the tag whose slug is "items", where there is one."""
    return list(mapping.items())


@register.filter
def teaser(summary: str) -> str:
    return summary if len(summary) <= TEASER else summary[:TEASER].rsplit(" ", 1)[0].rstrip(".,;: ") + "…"


@register.simple_tag
def signup_open() -> bool:
    return bool(settings.SIGNUP_OPEN)
