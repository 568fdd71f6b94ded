"""The scheduled round. It runs in a process of its own, so that no worker keeps TensorFlow in memory."""

import logging
import os
import subprocess
import sys

from django.conf import settings

from review.learning import rounds

logger = logging.getLogger(__name__)

COMMAND = (sys.executable, "-m", "winnow", "train", "--from-reviews", "--if-due")
MOST_SECONDS = 2 * 3600
# The site has to go on serving meanwhile.
ONE_CORE = dict.fromkeys(("OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"), "1")


def run_if_due() -> None:
    if not rounds.is_due():
        return
    try:
        done = subprocess.run(
            COMMAND,
            cwd=settings.BASE_DIR,
            env=ONE_CORE | os.environ | {"WINNOW_DATA_DIR": str(settings.DATA_DIR)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=MOST_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        logger.error("A round of learning was stopped after %d seconds.", MOST_SECONDS)
        return
    if done.returncode:
        logger.error("A round of learning failed (exit status %d): %s", done.returncode, done.stderr.strip()[-3000:])
    else:
        logger.info("A round of learning ended: %s", done.stdout.strip())
