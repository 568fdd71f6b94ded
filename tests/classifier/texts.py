"""Invented news."""

import random

from classifier.training.examples import Example

SOBER = (
    "Council approves budget for bridge repairs",
    "The city council voted on Tuesday to spend more on bridge repairs next year, officials said. The plan, which "
    "passed after a two-hour debate, also sets aside money for buses. A spokeswoman said that work would begin in "
    "the spring, although some members questioned the cost.",
)
WILD = (
    "BREAKING: Soros And Hillary EXPOSED In Secret Plot To Destroy America!",
    "The mainstream media will NOT tell you the truth about this! Obama and the globalist elite have been caught "
    "in a massive cover up, according to sources. Share this before it gets deleted! Wake up, patriots!",
)
_WORDS = {
    True: ["shocking", "secret", "miracle", "exposed", "plot", "hoax", "banned", "truth", "elite", "cure"],
    False: ["council", "budget", "officials", "quarter", "committee", "report", "minister", "rates", "court", "vote"],
}
_COMMON = ["the", "of", "and", "people", "with", "that", "they", "from", "would", "about", "their", "which"]


def invented(count, seed=0, publishers=0):
    """Each class has words of its own, so that any network can learn them in seconds."""
    draw = random.Random(seed)

    def words(fake, length):
        return " ".join(draw.choices(_WORDS[fake] + _COMMON, k=length))

    def example(number):
        fake = number % 2 == 0
        publisher = f"outlet{number % publishers}.example" if publishers else ""
        return Example(words(fake, 9), words(fake, draw.randint(10, 25)), fake, publisher)

    return [example(number) for number in range(count)]
