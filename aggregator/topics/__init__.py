"""Categories: which tab an article belongs under."""

from aggregator.topics.deciding import categorise

__all__ = ["categorise"]
