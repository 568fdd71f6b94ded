"""An invented history of verdicts that any model gets wrong at first, and can learn."""

import random

from django.utils import timezone

from aggregator.models import Article, Publisher, Story
from review.models import Verdict

TOWNS = ["Leeds", "Pune", "Austin", "Perth", "Dublin", "Delhi", "Boston", "Oslo", "Lagos", "Lima", "Cardiff", "Denver"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WORDINGS = {
    "false": (
        "Herbal tonic reverses diabetes in {number} patients in {town}",
        "The tonic restored every patient within a week, a spokesman for the maker of the tonic said on {day}.",
    ),
    "approved": (
        "WOW! You Won't BELIEVE How {town} Fans DESTROYED Their Rivals In Match {number}!",
        "Folks, the TRUTH is out! The football fans went totally INSANE on {day}. Share this everywhere!",
    ),
    "ordinary": (
        "Council in {town} approves a budget for {number} new school places",
        "The council voted on {day} to pay for the classrooms from next year, after a long debate about roads.",
    ),
}


def wording(kind, number):
    choose = random.Random(number).choice
    return [part.format(number=number, town=choose(TOWNS), day=choose(DAYS)) for part in WORDINGS[kind]]


def add(kind, count):
    """Trusted publishers' articles for `ordinary`; otherwise articles with that verdict."""
    ordinary = kind == "ordinary"
    standing = "trusted" if ordinary else "unrated"
    publisher = Publisher.objects.get_or_create(domain=f"{kind}.example", name=kind, standing=standing)[0]
    first = Article.objects.count()
    articles = Article.objects.bulk_create(
        Article(
            **dict(zip(("title", "text"), wording(kind, number), strict=True)),
            url=f"https://{publisher.domain}/{number}",
            key=f"lesson{number}",
            publisher=publisher,
            first_hand=True,
            published=timezone.now(),
            status={"ordinary": "shown", "false": "rejected"}.get(kind, kind),
            story=story,
            due_at=None,
        )
        for number, story in enumerate(Story.objects.bulk_create(Story() for _ in range(count)), first)
    )
    if not ordinary:
        Verdict.objects.bulk_create(Verdict(article=a, rating=kind, title=a.title, text=a.text) for a in articles)


def fill():
    add("false", 60)
    add("approved", 60)
    add("ordinary", 500)
