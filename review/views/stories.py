"""Correcting an article's story: its members and its category."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from aggregator.models import Article
from review import corrections
from review.forms import ArticlesForm, CategoryForm, FilterForm
from review.views.common import SignedInRequest, accepted, editors_only, go


@editors_only
@require_safe
def story(request: SignedInRequest, pk: int) -> HttpResponse:
    article = get_object_or_404(Article, pk=pk, story__isnull=False)
    words = FilterForm(request.GET).filters().words
    context = {
        "article": article,
        "members": corrections.coverage(article).select_related("publisher").defer("text").order_by("published", "pk"),
        "candidates": corrections.merge_candidates(article, words),
        "words": words,
    }
    return render(request, "review/story.html", context)


@editors_only
@require_POST
def merge(request: SignedInRequest, pk: int) -> HttpResponse:
    _correct(request, pk, corrections.merge, ArticlesForm(request.POST), "The stories are now one.")
    return go(request, "story", pk)


@editors_only
@require_POST
def split(request: SignedInRequest, pk: int) -> HttpResponse:
    _correct(request, pk, corrections.split, ArticlesForm(request.POST), "The articles now have a story of their own.")
    return go(request, "story", pk)


@editors_only
@require_POST
def category(request: SignedInRequest, pk: int) -> HttpResponse:
    _correct(request, pk, corrections.set_category, CategoryForm(request.POST), "The story's category is changed.")
    return go(request, "article", pk)


def _correct(
    request: SignedInRequest, pk: int, change: Callable[[User, int, Any], None], form: forms.Form, done: str
) -> None:
    article = get_object_or_404(Article, pk=pk)
    if not accepted(request, form):
        return
    [choice] = form.cleaned_data.values()
    try:
        change(request.user, article.pk, choice)
    except corrections.Refused as refusal:
        messages.error(request, f"Nothing was changed. {refusal}")
    else:
        messages.success(request, done)
