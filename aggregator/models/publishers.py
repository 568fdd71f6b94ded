from django.db import models
from django.utils import timezone


class Standing(models.TextChoices):
    TRUSTED = "trusted"
    UNRATED = "unrated"
    LOW = "low"
    BLOCKED = "blocked"


class Publisher(models.Model):
    domain = models.CharField(max_length=253, unique=True)
    name = models.CharField(max_length=200)
    standing = models.CharField(max_length=8, choices=Standing, default=Standing.UNRATED)
    chosen = models.BooleanField(default=False, editable=False, help_text="The operator chose the standing.")
    admitted = models.BooleanField(default=False, editable=False, help_text="The default sources list it as trusted.")

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class RatingList(models.TextChoices):
    """Where several rate one domain, the first of them counts."""

    LIN_FILE = "lin-file", "An imported file in the format of Lin et al."
    LIN = "lin", "Lin et al. (2023)"
    CRED1_FILE = "cred1-file", "An imported file in the format of CRED-1"


class DomainRating(models.Model):
    """What a third party makes of a domain, whether or not it has published anything here."""

    domain = models.CharField(max_length=253)
    origin = models.CharField(max_length=16, choices=RatingList)
    score = models.FloatField(help_text="From 0, the worst, to 1.")
    stored = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("domain", "origin"), name="rated_once"),)

    def __str__(self) -> str:
        return self.domain
