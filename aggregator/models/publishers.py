from django.db import models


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

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name
