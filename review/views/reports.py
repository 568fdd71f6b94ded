"""Where a reader reports an article."""

from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from aggregator.models import Article
from review.forms import ReportForm
from review.models import Report
from review.views.common import SignedInRequest

REPORTS_A_DAY = 20


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def report(request: SignedInRequest, pk: int) -> HttpResponse:
    article = get_object_or_404(Article.objects.visible().select_related("publisher"), pk=pk)
    own = Report.objects.filter(reader=request.user)
    form = ReportForm(request.POST if request.method == "POST" else None, label_suffix="")
    context = {"article": article, "form": form, "reported": own.filter(article=article).exists()}
    if context["reported"] or not form.is_valid():
        return render(request, "review/report.html", context)
    if own.filter(created__gte=timezone.now() - timedelta(days=1)).count() >= REPORTS_A_DAY:
        form.add_error(None, f"You can send {REPORTS_A_DAY} reports a day. Please send this one tomorrow.")
        return render(request, "review/report.html", context, status=429)
    Report.objects.get_or_create(article=article, reader=request.user, defaults=form.cleaned_data)
    messages.success(request, "Thank you. Your report has gone to the editors.")
    return redirect("review:report", pk)
