from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from reader import images


@require_safe
def image(request: HttpRequest, size: str, token: str) -> HttpResponse:
    try:
        data = images.picture(token, size) if size in images.SIZES else b""
    except BadSignature:
        data = b""
    if not data:
        return HttpResponse(status=404, headers={"Cache-Control": f"max-age={images.RETRY_SECONDS}"})
    return HttpResponse(data, content_type="image/webp", headers={"Cache-Control": "public, max-age=86400"})
