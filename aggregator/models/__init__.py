from aggregator.models.articles import Article, Listing, Status
from aggregator.models.categories import Category
from aggregator.models.installation import Marker
from aggregator.models.publishers import Publisher, Standing
from aggregator.models.stories import Story
from aggregator.models.tags import Tag

__all__ = ["Article", "Category", "Listing", "Marker", "Publisher", "Standing", "Status", "Story", "Tag"]
