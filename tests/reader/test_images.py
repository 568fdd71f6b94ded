import io

import pytest
from PIL import Image

from reader import images
from tests.factories import make_article
from tests.loopback import Reply
from tests.reader.helpers import picture, soup


def test_pages_name_only_our_own_address_for_a_picture(client):
    make_article(image="https://tracker.example/pixel.jpg")
    assert soup(client.get("/")).img["src"].startswith("/image/large/")


def test_a_picture_is_shrunk_fetched_once_and_told_nothing_of_the_reader(client, server, public_loopback):
    address = images.address(server.serve("/a.jpg", picture((2000, 1000))), "small")
    for _ in range(2):
        response = client.get(address, headers={"User-Agent": "Phone", "Referer": "http://testserver/"})
    assert response["Content-Type"] == "image/webp"
    assert Image.open(io.BytesIO(response.content)).size == (320, 160)
    [request] = server.requests
    assert "Phone" not in str(request.headers) and "Referer" not in request.headers


def test_an_address_that_winnow_did_not_sign_is_not_fetched(client, server, public_loopback):
    address = images.address(server.serve("/a.jpg", picture()), "small")
    for forged in (address[:-2], address.replace("/small/", "/huge/"), "/image/small/nonsense"):
        assert client.get(forged).status_code == 404
    assert not server.requests


def test_a_private_address_is_refused_even_if_the_operator_allows_it_for_sources(client, server):
    assert client.get(images.address(server.serve("/a.jpg", picture()), "small")).status_code == 404
    assert not server.requests


@pytest.mark.parametrize(
    "reply",
    [
        lambda _: Reply('<svg xmlns="http://www.w3.org/2000/svg"/>', headers={"Content-Type": "image/svg+xml"}),
        lambda _: Reply(picture(), 500),
        lambda _: picture((400, 400))[:700],
        lambda _: picture() + bytes(images.MAX_BYTES),
        lambda _: picture((4000, 4000), "PNG", "1"),
    ],
    ids=["svg", "error", "cut short", "too many bytes", "too many pixels"],
)
def test_what_is_not_a_usable_picture_is_not_passed_on_or_asked_for_again(client, server, public_loopback, reply):
    address = images.address(server.serve("/a", reply), "large")
    assert [client.get(address).status_code for _ in range(2)] == [404, 404]
    assert len(server.requests) == 1
