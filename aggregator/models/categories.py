from django.db import models


class Category(models.TextChoices):
    """The tabs, in their order. All News is not a category."""

    INDIA = "india"
    WORLD = "world"
    BUSINESS = "business"
    SCIENCE = "science"
    TECHNOLOGY = "technology"
    ENTERTAINMENT = "entertainment"
    SPORTS = "sports"
    HEALTH = "health"
