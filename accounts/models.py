from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """Preferences lie on this row, which every signed-in request reads anyway, so they cost a page no query."""

    # Category slugs. None chosen means all of them.
    categories = models.JSONField(default=list, blank=True)
    # Each maps a key (a tag's slug, a folded phrase, a publisher's domain) to the name that the reader sees.
    followed_tags = models.JSONField(default=dict, blank=True)
    muted_tags = models.JSONField(default=dict, blank=True)
    muted_words = models.JSONField(default=dict, blank=True)
    muted_outlets = models.JSONField(default=dict, blank=True)
    # The secret in the address of the reader's own feed, or empty while there is none.
    feed_token = models.CharField(max_length=43, blank=True, db_index=True, editable=False)


class SavedStory(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="saved")
    story = models.ForeignKey("aggregator.Story", models.PROTECT, related_name="saves")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "saved stories"
        constraints = (models.UniqueConstraint(fields=("user", "story"), name="saved_once"),)

    def __str__(self) -> str:
        return f"Story {self.story_id} saved by user {self.user_id}"
