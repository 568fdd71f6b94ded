from django.db import models


class Tag(models.Model):
    """A name or topic. Its variants share one slug."""

    slug = models.CharField(max_length=100, unique=True)
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name
