from django.db import models
from django.utils import timezone


class LearningRound(models.Model):
    """One attempt to improve the model from verdicts."""

    started = models.DateTimeField(default=timezone.now)
    base = models.CharField(max_length=255, help_text="The model that was in use.")
    candidate = models.CharField(max_length=64, blank=True, help_text="Empty if none was trained.")
    promoted = models.BooleanField(default=False)
    outcome = models.TextField(blank=True, help_text="Empty while it runs, and if it was cut short.")
    figures = models.JSONField(default=dict, blank=True)
    rolled_back = models.DateTimeField(null=True, blank=True)
    rolled_back_by = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"Round of {self.started:%Y-%m-%d %H:%M}"
