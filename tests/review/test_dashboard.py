from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from aggregator.models import Publisher
from review import charts, statistics
from review.models import Cause, SpotCheck
from review.statistics import Share
from tests.factories import make_article
from tests.review.helpers import decide, held, undo_last


def test_the_days_count_arrivals_holds_and_verdicts_that_stand(desk, editor):
    yesterday = timezone.now() - timedelta(days=1)
    make_article()
    held(arrived=yesterday - timedelta(days=30))
    decide(editor, held(arrived=yesterday), "false")
    decide(editor, held(arrived=yesterday), "approved")
    decide(editor, held(), "false")
    undo_last(editor)
    page = desk.get("/review/dashboard/")
    assert page.context["items_in"].series == {"Arrived": [0] * 12 + [2, 2]}
    assert page.context["held_and_decided"].series == {"Held": [0] * 12 + [2, 1], "Decided": [0] * 13 + [2]}
    assert page.context["queue_age"].series == {"Waiting": [1, 0, 0, 0, 0, 1]}
    assert page.context["upheld"] == Share(rejected=1, decided=2)
    assert len(BeautifulSoup(page.text, "lxml").select(".chart svg")) == 5


def test_misses_are_counted_from_spot_checks_alone(editor):
    for rating in ("false", "approved", "approved"):
        decide(editor, SpotCheck.objects.create(article=make_article()).article, rating)
    decide(editor, make_article(), "false")
    assert statistics.rejected_share(Cause.SAMPLED) == Share(rejected=1, decided=3)


def test_the_interval_is_wilsons():
    assert Share(0, 10).interval() == pytest.approx((0, 27.75), abs=0.01)
    assert Share(5, 10).interval() == pytest.approx((23.66, 76.34), abs=0.01)


def test_other_thresholds_count_only_what_the_unrated_threshold_governs(db):
    Publisher.objects.create(domain="post.example", name="The Post", standing="trusted")
    make_article(score=0.99, domain="post.example")
    make_article(score=0.99, domain="post.example", first_hand=False)
    make_article(score=0.65, arrived=timezone.now() - timedelta(days=1))
    rows = dict(statistics.other_thresholds(0.64).rows())
    assert (rows["60%"], rows["[64%]"], rows["70%"]) == (["1"], ["1"], ["0.5"])


@given(st.lists(st.integers(0, 10**7) | st.floats(0, 1000), min_size=1, max_size=14))
def test_bars_stay_inside_the_chart(values):
    for bar in charts.Chart("", "", list(map(str, values)), {"One": values, "Two": values}).bars():
        assert charts.LEFT < bar.x < bar.x + bar.width < charts.RIGHT
        assert charts.TOP <= bar.y <= charts.BOTTOM
