from aggregator.tasks import nudge
from review import decisions, sampling


@nudge()
def tend_queue() -> None:
    decisions.cover_late_copies()
    sampling.draw_if_due()
