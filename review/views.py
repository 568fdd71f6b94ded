from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@permission_required("review.add_verdict")
def queue(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")
