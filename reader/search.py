"""From what a reader types to the stories that match."""

import re
from datetime import UTC, date, datetime, time
from typing import Any

from django import forms
from django.db.models import F, Max, Min

from aggregator.models import Article, Category, Story
from aggregator.words import words
from reader import search_index
from reader.cards import Selection

MAX_QUERY = 200
MAX_WORDS = 12
# Stories are drawn from this many of the newest matching articles, so a common word costs no more than a rare one.
DEPTH = 400
_TERM = re.compile(r'"([^"]*)"|([^\s"]+)')


def phrases(query: str) -> list[str]:
    """Quoted phrases and single words. Nothing else is syntax, so no query is malformed."""
    terms = (quoted or bare for quoted, bare in _TERM.findall(re.sub("[“”]", '"', query)))
    return [term for term in terms if words(term)]


class SearchForm(forms.Form):
    q = forms.CharField(
        label="Search",
        max_length=MAX_QUERY,
        widget=forms.SearchInput,
        help_text="Words that must all be in a headline or its summary. Put a phrase in double quotes.",
    )
    category = forms.ChoiceField(choices=[("", "All"), *Category.choices], required=False)
    since = forms.DateField(
        label="From", required=False, widget=forms.DateInput({"type": "date"}), help_text="The first day, in UTC."
    )
    until = forms.DateField(
        label="To", required=False, widget=forms.DateInput({"type": "date"}), help_text="The last day, in UTC."
    )

    def clean_q(self) -> str:
        query: str = self.cleaned_data["q"]
        if not 0 < len(words(query)) <= MAX_WORDS:
            raise forms.ValidationError(f"Search for between 1 and {MAX_WORDS} words.")
        return query

    def clean(self) -> dict[str, Any]:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "The last day is before the first.")
        return self.cleaned_data


def find(q: str, category: str = "", since: date | None = None, until: date | None = None) -> Selection:
    period = {}
    if since:
        period["published__gte"] = datetime.combine(since, time.min, UTC)
    if until:
        period["published__lte"] = datetime.combine(until, time.max, UTC)
    articles = Article.objects.visible().filter(**period)
    if category:
        articles = articles.filter(story__category=category)
    found = search_index.matching(articles, phrases(q), _id_range(period)).values_list("story", flat=True)[:DEPTH]
    return Selection(Story.objects.filter(pk__in=set(found)))


def _id_range(period: dict[str, datetime]) -> tuple[int, int]:
    """The index is ordered by id, so these bounds let it pass over the matches from other times."""
    if not period:
        return 0, 2**63 - 1
    # Adding nothing makes the database use the index on the time, rather than walk the ids.
    ends = Article.objects.filter(**period).aggregate(low=Min(F("id") + 0), high=Max(F("id") + 0))
    return ends["low"] or 0, ends["high"] or 0
