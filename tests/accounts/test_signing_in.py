import io
import json
import re
import socket

import pytest
from django.contrib.auth import get_user
from django.core.cache import cache
from django.core.management import CommandError, call_command

from accounts.models import User
from tests.reader.helpers import PASSWORD


def sign_in(client, login="reader", password=PASSWORD, **extra):
    client.logout()
    response = client.post("/accounts/login/", {"login": login, "password": password}, **extra)
    return response.status_code == 302


def choose_password(client, link, password):
    form = client.get(link, follow=True)
    return client.post(form.request["PATH_INFO"], {"password1": password, "password2": password}).status_code == 302


def test_sign_up_takes_one_screen_and_no_email(client, mailoutbox):
    sent = {"username": "newcomer", "password1": PASSWORD, "categories": ["health", "india"]}
    assert client.post("/accounts/signup/", sent).url == "/"
    user = get_user(client)
    assert (user.categories, user.is_staff, mailoutbox) == (["india", "health"], False, [])


@pytest.mark.parametrize("wrong", [{"password1": "password"}, {"categories": ["gossip"]}, {"username": "READER"}])
def test_a_bad_sign_up_says_why_and_makes_no_account(client, reader, wrong):
    client.logout()
    response = client.post("/accounts/signup/", {"username": "newcomer", "password1": PASSWORD} | wrong)
    assert "errorlist" in response.text and User.objects.count() == 1


def test_sign_up_can_be_closed(client, settings):
    settings.SIGNUP_OPEN = False
    client.post("/accounts/signup/", {"username": "newcomer", "password1": PASSWORD})
    assert not User.objects.exists()
    assert all("/accounts/signup/" not in client.get(route).text for route in ("/", "/accounts/login/"))


def test_a_reader_signs_in_by_name_or_email(client, reader):
    assert sign_in(client, "Reader") and sign_in(client, "reader@mail.example")
    assert not sign_in(client, password="wrong")


def test_guesses_are_limited_from_any_address_and_counted_in_the_shared_cache(client, reader):
    for number in range(5):
        sign_in(client, password="wrong", REMOTE_ADDR=f"192.0.2.{number}")
    assert not sign_in(client)
    cache.clear()
    assert sign_in(client)


def test_the_admin_has_no_sign_in_form_of_its_own(client):
    User.objects.create_superuser("owner", password=PASSWORD)
    response = client.post("/admin/login/", {"username": "owner", "password": PASSWORD})
    assert response.url.startswith("/accounts/login/") and not get_user(client).is_authenticated


def test_a_password_is_reset_by_mail_where_there_is_a_server(client, reader, settings, mailoutbox):
    settings.EMAIL_HOST = "127.0.0.1"
    client.logout()
    for address in ("stranger@mail.example", reader.email):
        assert client.post("/accounts/password/reset/", {"email": address}).status_code == 302
    [mail] = mailoutbox
    assert choose_password(client, re.search(r"http://\S+", mail.body)[0], "another-long-phrase")
    assert sign_in(client, password="another-long-phrase")


def test_a_mail_server_that_is_down_is_logged_and_gives_nothing_away(client, reader, settings, caplog):
    client.logout()
    # Bound but not listening, so connections are refused.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        assert client.post("/accounts/password/reset/", {"email": reader.email}).status_code == 302
    assert "Could not send mail" in caplog.text


def test_without_mail_the_operator_makes_a_link_that_works_once(client, reader):
    client.logout()
    assert "reset_link" in client.get("/accounts/password/reset/").text
    call_command("reset_link", "reader", stdout=(output := io.StringIO()))
    link = json.loads(output.getvalue())["path"]
    assert choose_password(client, link, "another-long-phrase")
    assert not choose_password(client, link, "a-third-long-phrase")
    assert sign_in(client, password="another-long-phrase")
    with pytest.raises(CommandError, match="No account"):
        call_command("reset_link", "nobody")
