"""Finds the stories that a text would join, and stores nothing."""

from datetime import timedelta

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from aggregator.grouping import model as models
from aggregator.grouping.clustering import cluster
from aggregator.grouping.profiles import Profiles, Report, profile
from aggregator.models import Article, StoryProfile
from aggregator.tagging import find_tags

RECENT = timedelta(days=7)
# Bounds what one visitor's request costs.
MOST_STORIES = 5000


def stories_like(title: str, text: str, among: QuerySet[Article]) -> list[int]:
    """Only recent stories that hold one of the articles `among` are considered."""
    model, now = models.current(), timezone.now()
    holding = among.filter(published__gt=now - RECENT).values("story")
    stored = StoryProfile.objects.filter(story__in=holding, written_by=model.name).order_by("-moment")
    found = dict(stored.values_list("story", "packed")[:MOST_STORIES])
    if not found:
        return []
    # The text's own time is unknown, so no story is the less likely for its age.
    known = Profiles.unpack(list(map(bytes, found.values())), [int(now.timestamp())] * len(found), [False] * len(found))
    asked = profile([Report(title, text, [tag.slug for tag in find_tags(title, text)], now)], model.lexicon)
    rows, groups = cluster(known + asked, len(known), model)
    joined: list[int] = np.array(list(found))[rows[:-1][groups[:-1] == groups[-1]]].tolist()
    return joined
