"""Tags: the names and topics in an article that a reader would click."""

from aggregator.tagging.choosing import find_tags, known_names
from aggregator.tagging.known import Name, listed
from aggregator.tagging.tag import FoundTag

__all__ = ["FoundTag", "Name", "find_tags", "known_names", "listed"]
