"""Invented news, and feeds that carry it."""

from email.utils import format_datetime
from xml.sax.saxutils import escape

from django.utils import timezone

CRICKET = (
    "India beat Australia by six wickets to level the one-day series",
    "India chased down 271 with eleven balls to spare in the second one-day cricket match in Nagpur on Sunday, after "
    "the spinners took five wickets in the middle overs. The series will be decided on Wednesday.",
)
RATES = (
    "Central bank holds interest rates as inflation eases",
    "The central bank kept its benchmark lending rate at 5.5 per cent on Friday and raised its growth forecast. Bond "
    "yields fell and bank shares rose, as investors expect a cut in the next quarter.",
)
TELESCOPE = (
    "Astronomers detect water vapour on a distant planet",
    "A space telescope has found water vapour in the atmosphere of a planet orbiting a star 120 light years away, "
    "researchers reported in a study published on Monday. The astronomers plan further observations.",
)
HOAX = (
    "BREAKING: They Don't Want You To Know This! Secret Plot EXPOSED, Share Before It's Deleted",
    "WOW! The corrupt mainstream media is hiding the TRUTH from you, folks. A whistleblower just EXPOSED the globalist "
    "elites and their sick plot to poison patriots with chemtrails and microchips, and the lying liberals are FURIOUS. "
    "You won't believe what happens next. Wake up, people! Share this everywhere before they take it down!",
)


def rss(*entries):
    """Each entry is a link and a (title, text) pair."""
    now = format_datetime(timezone.now())
    items = "".join(
        f"<item><title>{escape(title)}</title><link>{escape(link)}</link>"
        f"<description>{escape(text)}</description><pubDate>{now}</pubDate></item>"
        for link, (title, text) in entries
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>The Herald</title>{items}</channel></rss>'
