"""The shipped model on ONNX Runtime beside Keras' `predict`: same weights, same batches, tokenising included.

    python -m benchmarks.classifier [FILE]

FILE holds titles and texts; without one, invented texts are used. Times are CPU time, with one thread for each side.
"""

import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import numpy as np
import tensorflow as tf

from aggregator.tables import read_rows
from classifier import bundle, runtime, store
from classifier.encoding import Array, stacked
from classifier.explain import explain
from classifier.training.network import Network
from classifier.training.trainer import restore

Doc = tuple[str, str]
ITEMS, SINGLES, REPEATS = 512, 20, 3
KERAS_BATCH = 64


def invented(scorer: runtime.Scorer) -> list[Doc]:
    random, common = np.random.default_rng(0), scorer.encoder.lexicon.words[:5000]
    odds = 1 / np.arange(10, len(common) + 10)

    def words(count: int) -> str:
        return " ".join(random.choice(common, count, p=odds / odds.sum()))

    return [(words(11), words(int(random.integers(300, 900)))) for _ in range(ITEMS)]


def keras_scores(network: Network, scorer: runtime.Scorer, docs: Sequence[Doc]) -> Array:
    preprocessing = scorer.encoder.preprocessing
    items = [scorer.encoder.encode(preprocessing.split(*preprocessing.clean(*doc))) for doc in docs]
    return runtime.chance(network.whole.predict(stacked(items), batch_size=KERAS_BATCH, verbose=0))


def seconds_each(score: Callable[[Sequence[Doc]], object], batches: Sequence[Sequence[Doc]]) -> float:
    """The best of a few passes, after one that warms up."""
    times = []
    for _ in range(1 + REPEATS):
        start = time.process_time()
        for batch in batches:
            score(batch)
        times.append(time.process_time() - start)
    return min(times[1:]) / sum(map(len, batches))


def main() -> None:
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    model = bundle.read(store.SHIPPED)
    scorer = runtime.Scorer(model)
    keras = partial(keras_scores, restore(model), scorer)
    rows = islice(read_rows(sys.argv[1]), ITEMS) if sys.argv[1:] else ()
    articles = [(row.text("title"), row.text("text")) for row in rows] or invented(scorer)
    briefs = [(title, text[:160]) for title, text in articles]
    print(f"{'':24}{'Keras ms':>10}{'Winnow ms':>11}{'ratio':>8}{'items/s':>9}")
    for kind, docs in (("articles", articles), ("briefs", briefs)):
        for how, batches in (("in batches", [docs]), ("one at a time", [[doc] for doc in docs[:SINGLES]])):
            slow, fast = seconds_each(keras, batches), seconds_each(scorer.score, batches)
            print(f"{f'{kind} {how}':24}{slow * 1e3:10.2f}{fast * 1e3:11.3f}{slow / fast:7.1f}x{1 / fast:9.0f}")
    longest = max(articles, key=lambda doc: len(doc[1]))
    print(f"Explaining the longest article: {seconds_each(lambda docs: explain(scorer, *docs[0]), [[longest]]):.2f} s")


if __name__ == "__main__":
    main()
