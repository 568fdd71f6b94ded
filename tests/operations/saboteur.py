"""Settings under which a worker's tagging step goes wrong for certain headlines."""

import os
import signal
import time
from importlib import import_module

from celery.signals import worker_init

from winnow.settings import *  # noqa: F403
from winnow.settings import DATA_DIR

# While this file exists, a worker that meets a headline with "Stall" writes its id there, and waits.
TRAP = DATA_DIR / "trap"


@worker_init.connect
def sabotage(**signal_arguments):
    analysis = import_module("aggregator.analysis")
    find_tags = analysis.find_tags

    def unreliably(title, *rest):
        if "Raise" in title:
            raise RuntimeError("sabotaged")
        if "Kill" in title:
            os.kill(os.getpid(), signal.SIGKILL)
        if "Stall" in title and TRAP.exists() and not TRAP.read_text():
            TRAP.write_text(str(os.getpid()))
            while TRAP.exists():
                time.sleep(0.05)
        return find_tags(title, *rest)

    analysis.find_tags = unreliably
