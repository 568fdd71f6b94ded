from django.db import models
from django.utils import timezone


class Source(models.Model):
    """An address that is polled for items."""

    class Kind(models.TextChoices):
        FEED = "feed"
        NEWSAPI = "newsapi", "NewsAPI"

    kind = models.CharField(max_length=16, choices=Kind, default=Kind.FEED)
    url = models.CharField(max_length=2000, unique=True)
    name = models.CharField(max_length=200, blank=True)
    domain = models.CharField(
        max_length=253,
        blank=True,
        help_text="The publisher whose own source this is. Empty if it carries others' work.",
    )
    category = models.CharField(max_length=16, blank=True)
    enabled = models.BooleanField(default=True)

    next_poll_at = models.DateTimeField(default=timezone.now, db_index=True)
    last_success_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name or self.url
