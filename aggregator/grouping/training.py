"""Learns how to weigh the evidence, and where to set the threshold, from reports labelled with their event.

The labelled reports need no times: they are dealt into made-up runs of news, quiet and busy, with and without text.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from aggregator.grouping.clustering import batches, cluster
from aggregator.grouping.model import Array, Lexicon, Model
from aggregator.grouping.profiles import Profiles, Report, profile
from aggregator.grouping.similarity import EVIDENCE, Comparison, in_context

Event = Sequence[Report]

EVENTS_PER_RUN = (20, 80, 240)
# "sentences" makes a headline of every sentence, which is the only way to a big story from three articles.
FORMS = ("full", "headlines", "mixed", "sentences")
EVENTS_PER_SETTING = 480
SHARE_REPORTED_ONCE = 0.3
RUN_DAYS = 3
MEAN_DELAY = timedelta(hours=8)
START = datetime(2026, 1, 5, tzinfo=UTC)
THRESHOLDS = np.arange(-4, 1.01, 0.25)


class Run(NamedTuple):
    profiles: Profiles
    events: Array


class Quality(NamedTuple):
    f1: float
    precision: float
    recall: float


def train(events: Sequence[Event], lexicon: Lexicon) -> tuple[Model, Quality]:
    """Two events in three fit the weights. The rest choose the threshold, and give the figures returned."""
    fitting = [event for number, event in enumerate(events) if number % 3]
    weights, bias = fit_weights(list(deal(fitting, lexicon)))
    validation = list(deal(events[::3], lexicon))
    models = [Model(lexicon, weights, float(log_odds - bias)) for log_odds in THRESHOLDS]
    return max(((model, measure(validation, model)) for model in models), key=lambda pair: pair[1].f1)


def deal(events: Sequence[Event], lexicon: Lexicon) -> Iterator[Run]:
    random = np.random.default_rng(0)
    for size, form in product(EVENTS_PER_RUN, FORMS):
        order = random.permutation(len(events))[:EVENTS_PER_SETTING]
        for start in range(0, len(order), size):
            dealt = [(r, n) for n in order[start : start + size] for r in _cover(events[n], form, random)]
            yield Run(profile([report for report, _ in dealt], lexicon), np.array([number for _, number in dealt]))


def _cover(event: Event, form: str, random: np.random.Generator) -> Iterator[Report]:
    began = START + timedelta(random.uniform(0, RUN_DAYS))
    reports = list(event)
    if form == "sentences":
        sentences = [sentence for report in event for sentence in re.split(r"(?<=[a-z]{3}\.) ", report.text)[:2]]
        reports += [Report(" ".join(sentence.split()[:18]), "", (), began) for sentence in sentences if sentence]
    for report in reports[: 1 if random.random() < SHARE_REPORTED_ONCE else None]:
        if not (form == "full" or (form == "mixed" and random.random() < 0.5)):
            report = report._replace(text="", tags=[tag for tag in report.tags if _named(tag, report.title)])
        yield report._replace(published=began + MEAN_DELAY * random.exponential())


def _named(slug: str, title: str) -> bool:
    return slug.rpartition("-")[2] in title.casefold()


def fit_weights(runs: Sequence[Run]) -> tuple[Array, float]:
    """Logistic regression on the pairs that are alike enough to be in question."""
    evidence, same = (np.concatenate(part) for part in zip(*map(_pairs, runs), strict=True))
    features = np.column_stack((evidence, np.ones(len(same))))

    def loss(weights: Array) -> tuple[float, Array]:
        logits = features @ weights
        cost = np.logaddexp(0, logits).sum() - logits @ same + 0.05 * weights @ weights
        return cost, features.T @ (expit(logits) - same) + 0.1 * weights

    weights = minimize(loss, np.zeros(len(EVIDENCE) + 1), jac=True, method="L-BFGS-B").x
    return weights[:-1].astype(np.float32), float(weights[-1])


def _pairs(run: Run) -> tuple[Array, Array]:
    evidence = Comparison(in_context(run.profiles)).evidence(slice(None))
    in_question = np.triu(evidence[:4].sum(axis=0) > 0.3, 1)
    return evidence[:, in_question].T, (run.events[:, None] == run.events)[in_question]


def measure(runs: Sequence[Run], model: Model) -> Quality:
    """Each run counts by its number of events, so that every size and form has the same say."""
    figures = [b_cubed(run.events.tolist(), group(run.profiles, model).tolist()) for run in runs]
    return Quality(*np.average(figures, axis=0, weights=[len(set(run.events)) for run in runs]).tolist())


def group(articles: Profiles, model: Model) -> Array:
    """Numbers each article's story as `assign_stories` would, without a database."""
    stories = np.arange(len(articles))
    done = np.arange(0)
    for places in batches(articles.moments):
        known, groups = np.unique(stories[done], return_inverse=True)
        profiles = articles[done].pooled(groups) + articles[places] if len(done) else articles[places]
        rows, groups = cluster(profiles, len(known), model)
        changed = np.concatenate((known, places))[rows]
        renamed = np.arange(len(articles))
        renamed[changed] = changed[np.unique(groups, return_index=True)[1]][groups]
        stories, done = renamed[stories], np.concatenate((done, places))
    return stories


def b_cubed(truth: Sequence[int], given: Sequence[int]) -> Quality:
    both, given_sizes, true_sizes = Counter(zip(truth, given, strict=True)), Counter(given), Counter(truth)
    precision = sum(n * n / given_sizes[story] for (_, story), n in both.items()) / len(truth)
    recall = sum(n * n / true_sizes[event] for (event, _), n in both.items()) / len(truth)
    return Quality(2 * precision * recall / (precision + recall), precision, recall)
