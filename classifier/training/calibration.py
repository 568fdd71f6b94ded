"""Turns the two branches' outputs into a chance, and chooses the thresholds. Both use validation data alone."""

import numpy as np
from scipy.optimize import minimize

from classifier.bundle import Thresholds
from classifier.encoding import Array, Form
from classifier.runtime import chance

# The share of ordinary news that each standing may lose to the queue. The middle one leaves room under 1%, because
# other publishers and other years always score somewhat differently.
FALSE_FLAGS = Thresholds(trusted=0.002, unrated=0.007, low=0.03)
# Too few real examples say nothing about their top percent.
_FEWEST_ORDINARY = 200
_PLAIN_THRESHOLDS = Thresholds(trusted=0.9, unrated=0.7, low=0.5)
_FEWEST_OF_A_CLASS = 30


def fit_head(branches: Array, fake: Array, weights: Array, forms: Array) -> Array:
    """Platt scaling for each form; a form with few examples takes the fit of all."""
    rows = []
    for form in Form:
        own = forms == form
        enough = min(np.sum(own & fake), np.sum(own & ~fake)) >= _FEWEST_OF_A_CLASS
        chosen = own if enough else np.ones_like(own)
        rows.append(_platt(branches[chosen], fake[chosen], weights[chosen]))
    return np.stack(rows)


def _platt(branches: Array, fake: Array, weights: Array) -> Array:
    features = np.column_stack([branches, np.ones(len(fake))])
    # Platt's softened targets keep the slope finite where validation is separable.
    target = np.where(fake, (fake.sum() + 1) / (fake.sum() + 2), 1 / ((~fake).sum() + 2))
    weights = weights / weights.sum()

    def loss(head: Array) -> tuple[float, Array]:
        logits = features @ head
        return weights @ (np.logaddexp(0, logits) - target * logits), features.T @ (weights * (chance(logits) - target))

    # Neither branch may count against itself.
    return np.asarray(minimize(loss, [0.5, 0.5, 0], jac=True, bounds=[(0, None), (0, None), (None, None)]).x)


def choose_thresholds(scores: Array, forms: Array) -> Thresholds:
    """From the scores of ordinary news: the lowest cuts that keep every form within its false flags."""
    groups = [own for form in Form if len(own := scores[forms == form]) >= _FEWEST_ORDINARY]
    if not groups:
        return _PLAIN_THRESHOLDS
    shares = (FALSE_FLAGS.trusted, FALSE_FLAGS.unrated, FALSE_FLAGS.low)
    cuts = np.max([np.quantile(group, 1 - np.array(shares)) for group in groups], axis=0)
    # Where the classes lie far apart, the top of the real scores is near zero, and no reason to flag.
    return Thresholds(*np.maximum(cuts, [0.5, 0.3, 0.1]).round(4).tolist())
