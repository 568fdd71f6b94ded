import pytest
from django.contrib.auth.models import Group
from django.test import Client

from accounts.models import User


def make_editor(name):
    user = User.objects.create_user(name, password="a password")
    user.groups.add(Group.objects.get(name="Editors"))
    return user


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def editor(db):
    return make_editor("first-editor")


@pytest.fixture
def colleague(db):
    return make_editor("second-editor")


@pytest.fixture
def desk(editor):
    return client_of(editor)


@pytest.fixture
def reader(db):
    return User.objects.create_user("reader")
