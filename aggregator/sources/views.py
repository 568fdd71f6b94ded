from pathlib import Path

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from aggregator.sources import adding, health, lists
from aggregator.sources.forms import ListForm, SourceForm
from aggregator.tables import BadFile
from classifier.errors import ModelError
from scraper.discovery import Found, discover
from scraper.errors import ScraperError
from scraper.models import Source

PREVIEW_ITEMS = 10
operators_only = permission_required("scraper.change_source", raise_exception=True)


@login_required
@operators_only
@require_GET
def overview(request: HttpRequest) -> HttpResponse:
    reports = health.of_all_sources()
    context = {"reports": reports, "now": timezone.now(), "troubled": sum(report.needs_attention for report in reports)}
    return render(request, "sources/overview.html", context | {"form": SourceForm(), "list_form": ListForm()})


@login_required
@operators_only
@require_http_methods(["GET", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    """Shows what the address gives, and saves it when the form comes back with `save`."""
    form = SourceForm(request.POST or None)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            found = discover(form.cleaned_data["address"], form.cleaned_data["selector"])
            new = _new_source(found, form.cleaned_data)
            if "save" in request.POST:
                source, created = adding.add(new)
                messages.success(
                    request, f"Added {source}." if created else f"Updated {source}, which was here already."
                )
                return redirect("sources:overview")
            context |= {"found": found, "new": new, "items": found.items[:PREVIEW_ITEMS]}
        except (ScraperError, ModelError) as error:
            form.add_error("address", str(error))
        except ValidationError as error:
            form.add_error(None if form.cleaned_data["factchecks"] else "standing", error)
    return render(request, "sources/add.html", context)


def _new_source(found: Found, given: dict[str, str]) -> adding.NewSource:
    details = {name: given[name] for name in ("name", "category", "selector", "domain", "standing")}
    new = adding.NewSource(found.url, found.kind, title=found.name, enabled=True, **details)
    return (new.of_factchecks() if given["factchecks"] else new).checked()


@login_required
@operators_only
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=pk)
    source.enabled, source.next_poll_at = "off" not in request.POST, timezone.now()
    source.save(update_fields=["enabled", "next_poll_at"])
    messages.success(request, f"{source} will be polled in a moment." if source.enabled else f"{source} is off.")
    return redirect("sources:overview")


@login_required
@operators_only
@require_POST
def import_list(request: HttpRequest) -> HttpResponse:
    form = ListForm(request.POST, request.FILES)
    if not form.is_valid():
        messages.error(request, str(form.errors["file"][0]))
        return redirect("sources:overview")
    upload = form.cleaned_data["file"]
    try:
        outcome = lists.import_list(Path(upload.name), upload.read())
    except (BadFile, ScraperError, ModelError) as error:
        messages.error(request, str(error))
    else:
        messages.success(request, str(outcome))
        for reason in outcome.skipped[:PREVIEW_ITEMS]:
            messages.warning(request, reason)
    return redirect("sources:overview")


@login_required
@operators_only
@require_GET
def export_list(request: HttpRequest, ending: str) -> HttpResponse:
    body, kind = (lists.as_csv(), "text/csv") if ending == "csv" else (lists.as_opml(), "text/x-opml")
    disposition = content_disposition_header(True, f"winnow-sources.{ending}")
    return HttpResponse(body, content_type=f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition})
