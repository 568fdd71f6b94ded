"""A heartbeat goes the whole way that work does: from the scheduler, through the broker, to a queue's worker."""

from django.conf import settings

from aggregator.tasks import nudge
from classifier import runtime
from classifier.errors import ModelError
from winnow.models import Heartbeat


@nudge()
def confirm_fetching() -> None:
    Heartbeat.record("fetch")


@nudge()
def confirm_screening() -> None:
    try:
        runtime.load(settings.MODELS_DIR, settings.GPU)
    except ModelError:
        Heartbeat.record("screen", faulty=True)
    else:
        Heartbeat.record("screen")
