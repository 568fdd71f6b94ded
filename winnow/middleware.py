from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# Above the largest upload that any form takes, so that the form's own message is the usual one.
MAX_BODY_BYTES = 8 * 2**20


def limit_bodies(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Django would write an upload of any size to disk, from anyone, before a view could refuse it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > MAX_BODY_BYTES:
            message = f"That is too large: a request may carry up to {MAX_BODY_BYTES >> 20} MB.\n"
            return HttpResponse(message, status=413, content_type="text/plain")
        return get_response(request)

    return middleware
