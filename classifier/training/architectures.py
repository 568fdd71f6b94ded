"""The networks that can be trained, as plain descriptions that Keras and the ONNX export both follow."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    """`units` has one entry for each stacked LSTM layer; `window` is how many tokens they read."""

    name: str
    width: int
    units: tuple[int, ...]
    window: int
    bidirectional: bool = False
    pooled: bool = True
    pretrained: bool = False
    cased: bool = False
    wide: bool = False


ARCHITECTURES = {
    architecture.name: architecture
    for architecture in (
        Architecture("wide-lstm", 128, (48, 48), 256, bidirectional=True, pretrained=True, cased=True, wide=True),
        Architecture("plain-lstm", 100, (128, 64), 120, pooled=False),
        Architecture("average", 100, (), 500),
    )
}
DEFAULT = "wide-lstm"
