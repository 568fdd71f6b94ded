from django.conf import settings
from django.db import models
from django.utils import timezone

from aggregator.models import Status

MAX_REASON = 500


class Rating(models.TextChoices):
    APPROVED = "approved"
    FALSE = "false"
    MISLEADING = "misleading"
    SATIRE = "satire"

    @property
    def status(self) -> Status:
        """What an article so rated becomes."""
        return Status.APPROVED if self is Rating.APPROVED else Status.REJECTED


class Verdict(models.Model):
    """One decision by an editor. Rows are only ever added; an article's newest is the one that stands."""

    article = models.ForeignKey("aggregator.Article", models.PROTECT, related_name="verdicts")
    rating = models.CharField(max_length=10, choices=Rating)
    editor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="verdicts"
    )
    editor_name = models.CharField(max_length=300, help_text="As readers see it. It outlives the account.")
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)

    # What the editor had before them, since the article may be edited or scored again later.
    title = models.TextField()
    text = models.TextField(blank=True)
    status_before = models.CharField(max_length=8, choices=Status)
    score = models.FloatField(null=True, blank=True)
    scored_by = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ("-id",)
        get_latest_by = "id"
        default_permissions = ("add", "view")

    def __str__(self) -> str:
        return f"{self.get_rating_display()}: {self.title}"
