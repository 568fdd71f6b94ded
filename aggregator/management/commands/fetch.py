from typing import Any

from aggregator import gathering, importing
from aggregator.commands import WinnowCommand, progress
from scraper import polling


class Command(WinnowCommand):
    help = "Polls every enabled source now, and returns when the new items are screened and grouped."

    def run(self, **options: Any) -> None:
        sources = list(polling.pollable())
        results = list(progress(gathering.gather(sources), len(sources), "sources"))
        importing.finish_screening()
        for result in results:
            self.emit(
                {
                    "source": result.source.display_url,
                    "items": result.items,
                    "new": result.new,
                    "error": result.error or None,
                }
            )
        failed = sum(bool(result.error) for result in results)
        self.say(f"{sum(result.new for result in results):,} new from {len(results):,} sources; {failed:,} failed.")
