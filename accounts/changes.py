"""One-tap changes to a reader's preferences. Each is written `action:key`, and has an opposite that undoes it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction

from accounts import saved
from accounts.models import User
from aggregator.models import Article, Publisher, Story
from aggregator.words import words

MAX_ENTRIES = 200
MAX_PHRASE = 60
MAX_SAVED = 1000


class Refusal(Exception):
    """The change cannot be made. The message is for the reader."""


@dataclass(frozen=True)
class Outcome:
    message: str
    undo: str


def _tag(slug: str) -> tuple[str, str]:
    names = Article.objects.visible().filter(tags__slug=slug).values_list("tags__name", flat=True)[:1]
    if not names:
        raise Refusal("No story has that tag.")
    return slug, names[0]


def _outlet(domain: str) -> tuple[str, str]:
    publisher = Publisher.objects.filter(domain=domain).first()
    if not publisher:
        raise Refusal("There is no such outlet.")
    return domain, publisher.name


def _phrase(text: str) -> tuple[str, str]:
    phrase = " ".join(words(text))
    if not 0 < len(phrase) <= MAX_PHRASE:
        raise Refusal(f"Give a word or phrase of up to {MAX_PHRASE} letters and digits.")
    return phrase, phrase


@dataclass(frozen=True)
class Kind:
    field: str
    # Turns what was sent into a key and a name.
    identify: Callable[[str], tuple[str, str]]
    added: str = "Muted “{}”."
    removed: str = "Unmuted “{}”."


KINDS = {
    "follow-tag": Kind("followed_tags", _tag, "Following “{}”.", "No longer following “{}”."),
    "mute-tag": Kind("muted_tags", _tag),
    "mute-word": Kind("muted_words", _phrase),
    "mute-outlet": Kind("muted_outlets", _outlet),
}


@transaction.atomic
def apply(user_id: int, change: str) -> Outcome:
    action, _, key = change.partition(":")
    name = action.removeprefix("un")
    # Read again under a lock, so that changes from two tabs both last.
    user = User.objects.select_for_update().get(pk=user_id)
    if name == "save" and key.isdecimal():
        return _save(user, int(key)) if action == name else _unsave(user, int(key))
    if name not in KINDS:
        raise Refusal("That is not a change that Winnow knows.")
    outcome = _add(user, name, key) if action == name else _remove(user, name, key)
    user.save(update_fields=[KINDS[name].field])
    return outcome


def _add(user: User, name: str, sent: str) -> Outcome:
    kind = KINDS[name]
    entries = getattr(user, kind.field)
    key, label = kind.identify(sent)
    if key not in entries and len(entries) >= MAX_ENTRIES:
        raise Refusal(f"That list holds up to {MAX_ENTRIES} entries. Remove one in your settings first.")
    entries[key] = label
    return Outcome(kind.added.format(label), f"un{name}:{key}")


def _remove(user: User, name: str, key: str) -> Outcome:
    kind = KINDS[name]
    return Outcome(kind.removed.format(getattr(user, kind.field).pop(key, key)), f"{name}:{key}")


def _save(user: User, story_id: int) -> Outcome:
    story_id = _present(story_id)
    if not Story.objects.visible().filter(pk=story_id).exists():
        raise Refusal("That story is no longer available.")
    if user.saved.exclude(story=story_id).count() >= MAX_SAVED:
        raise Refusal(f"You can keep up to {MAX_SAVED:,} saved stories. Remove one first.")
    user.saved.get_or_create(story_id=story_id)
    return Outcome("Story saved.", f"unsave:{story_id}")


def _unsave(user: User, story_id: int) -> Outcome:
    story_id = _present(story_id)
    saved.forget(user, story_id)
    return Outcome("Story removed from your saved stories.", f"save:{story_id}")


def _present(story_id: int) -> int:
    """The story may have been merged since the page with the button was drawn."""
    if not Story.objects.filter(pk=story_id).exists():
        raise Refusal("That story is no longer available.")
    return saved.successors([story_id])[story_id]
