"""Everything that Winnow keeps about one reader."""

from typing import Any

from accounts.models import User
from accounts.saved import saved_stories
from aggregator.models import Story

PROFILE = ("username", "email", "first_name", "last_name", "date_joined", "last_login")
PREFERENCES = ("categories", "followed_tags", "muted_tags", "muted_words", "muted_outlets")


def personal_data(user: User) -> dict[str, Any]:
    holders = saved_stories(user)
    stories = Story.objects.visible().in_bulk(holders.values())
    return {name: getattr(user, name) for name in PROFILE + PREFERENCES} | {
        "saved_stories": [
            {"id": holders[save.story_id], "saved": save.created} | _describe(stories.get(holders[save.story_id]))
            for save in user.saved.filter(story__in=holders).order_by("-id")
        ],
        "reports": list(user.reports.order_by("-id").values("article__url", "reason", "note", "created")),
    }


def _describe(story: Story | None) -> dict[str, str]:
    if not story:
        return {}
    return {"url": story.url, "post_id": story.post_id} if story.post_id else {"url": story.url, "title": story.title}
