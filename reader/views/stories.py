"""Pages about one story or one article."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from accounts.saved import saved_stories, successors
from accounts.views import local_address
from aggregator.models import Article, Status, Story
from aggregator.trust import is_trusted
from reader import images, queries
from reader.cards import Card, cards_for
from reader.rendering import card_list
from review.factchecks.queries import for_articles


def present_card(pk: int) -> Card | None:
    """The card of the story, or of the one that it was merged into."""
    story = get_object_or_404(Story.objects.only("merged_into"), pk=pk)
    cards = cards_for([successors([pk])[pk] if story.merged_into_id else pk])
    return cards[0] if cards else None


def _is_saved(request: HttpRequest, card: Card) -> bool:
    return request.user.is_authenticated and card.id in saved_stories(request.user).values()


@require_safe
def story(request: HttpRequest, pk: int) -> HttpResponse:
    card = present_card(pk)
    if not card:
        rejected = Article.objects.filter(story=successors([pk])[pk], status=Status.REJECTED).only("pk").first()
        if not rejected:
            raise Http404
        return redirect("reader:article", rejected.pk)
    if card.id != pk:
        return redirect("reader:story", card.id, permanent=True)
    coverage = queries.coverage(pk)
    context = {
        "card": card,
        "tab": card.category,
        "coverage": coverage,
        "trusted": sorted({each.publisher.name for each in coverage if is_trusted(each)}),
        "from_trusted": {each.pk for each in coverage if is_trusted(each)},
        "factchecks": for_articles(coverage),
        "reviewed": any(each.status == Status.APPROVED for each in coverage),
        "related": card_list(queries.related(card)),
        "saved": _is_saved(request, card),
        "address": request.build_absolute_uri(request.path),
    }
    if card.image and not card.post_id:
        context["preview"] = request.build_absolute_uri(images.address(card.image, "large"))
    return render(request, "reader/story.html", context)


@require_safe
def options(request: HttpRequest, pk: int) -> HttpResponse:
    """Save, follow or mute. Each button leads back to the list that the reader came from."""
    card = present_card(pk)
    if not card:
        raise Http404
    outlets = {each.publisher.domain: each.publisher.name for each in queries.coverage(card.id)}
    origin = local_address(request, request.headers.get("Referer", ""))
    back = "/" if "/accounts/" in origin or "/options/" in origin else origin
    context = {"card": card, "outlets": outlets, "saved": _is_saved(request, card), "back": f"{back}#s{card.id}"}
    return render(request, "reader/options.html", context)


@require_safe
def article(request: HttpRequest, pk: int) -> HttpResponse:
    known = Article.objects.visible() | Article.objects.filter(status=Status.REJECTED)
    found = get_object_or_404(known.select_related("publisher").defer("text"), pk=pk)
    verdict = None if found.status == Status.SHOWN else found.verdicts.in_force().defer("text").first()
    template = "reader/verdict.html" if found.status == Status.REJECTED else "reader/article.html"
    return render(request, template, {"article": found, "verdict": verdict, "trusted": is_trusted(found)})
