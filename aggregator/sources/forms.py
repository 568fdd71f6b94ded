from typing import Any

from django import forms

from aggregator.models import Category, Standing

MAX_LIST_BYTES = 5 * 2**20
STANDINGS = [("", "Leave as it is (unrated if new)"), *Standing.choices]


class SourceForm(forms.Form):
    address = forms.CharField(
        max_length=2000, help_text="A feed, a site or one of its sections, or an account on X, Mastodon or Bluesky."
    )
    category = forms.ChoiceField(choices=[("", "Mixed"), *Category.choices], required=False)
    standing = forms.ChoiceField(
        choices=STANDINGS, required=False, help_text="A trusted publisher is never held on its score alone."
    )
    factchecks = forms.BooleanField(
        label="A fact-checker's feed", required=False, help_text="Its items are matched to articles, not shown as news."
    )
    name = forms.CharField(max_length=200, required=False)
    domain = forms.CharField(
        label="Publisher's domain",
        max_length=253,
        required=False,
        help_text="Only if the publisher keeps its feed on another site, such as FeedBurner.",
    )
    selector = forms.CharField(
        label="CSS selector", max_length=500, required=False, help_text="Picks the article links on a section page."
    )


class ListForm(forms.Form):
    file = forms.FileField(label="OPML or CSV file")

    def clean_file(self) -> Any:
        upload = self.cleaned_data["file"]
        if upload.size > MAX_LIST_BYTES:
            raise forms.ValidationError(f"A list may be up to {MAX_LIST_BYTES >> 20} MB.")
        return upload
