"""What every kind of source yields."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Item:
    """One piece of news. Every field is plain text, never markup."""

    url: str
    title: str
    text: str = ""
    published: datetime | None = None
    # The source's own name for the item. Empty where it has none, or gives the same one to several.
    guid: str = ""
    author: str = ""
    image: str = ""
    # The outlet as the source names it. The domain is set only where the link hides it, as Google News' do.
    outlet: str = ""
    outlet_domain: str = ""
    # A category slug that the source suggests.
    category: str = ""
