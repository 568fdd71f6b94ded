from dataclasses import dataclass

from classifier.preprocessing import Reduction
from classifier.training.architectures import DEFAULT


@dataclass(frozen=True)
class Options:
    architecture: str = DEFAULT
    epochs: int = 5
    reduction: Reduction = "none"
    drop_stop_words: bool = False
    keep_boilerplate: bool = False
    cut_down: bool = True
    validation_share: float = 0.15
    seed: int = 0
