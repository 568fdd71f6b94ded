"""Which texts the model has nothing to say about."""

import re

import pycld2

TOO_SHORT = "The text is too short to judge."
NOT_ENGLISH = "The text is not in English."
FEWEST_WORDS = 3
_SAMPLE_WORDS = 100
_LETTER = re.compile(r"[^\W\d_]")
# Chinese, Japanese and Thai put no spaces between words, so a whole sentence counts as one.
_UNSPACED = ("zh", "zh-Hant", "ja", "th")


def reason_to_abstain(title: str, text: str) -> str:
    """Takes cleaned text. Empty where there is no reason."""
    pieces = f"{title} {text}".split(maxsplit=_SAMPLE_WORDS)[:_SAMPLE_WORDS]
    words = list(filter(_LETTER.search, pieces))
    language = _language(" ".join(words))
    if len(words) < FEWEST_WORDS and language not in _UNSPACED:
        return TOO_SHORT
    return "" if language == "en" else NOT_ENGLISH


def _language(sample: str) -> str:
    if not sample.isprintable():
        # The detector rejects control characters and lone surrogates.
        sample = "".join(filter(str.isprintable, sample))
    code: str = pycld2.detect(sample, isPlainText=True)[2][0][1]
    if code == "un":
        # A headline made of names is in no language; English gets the benefit of the doubt.
        code = pycld2.detect(sample, isPlainText=True, bestEffort=True, hintLanguage="en")[2][0][1]
    return code
