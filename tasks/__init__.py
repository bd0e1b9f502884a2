"""Thin Prefect tasks over `textlapse` and `features`. Importing this first settles how Prefect behaves."""

import os
from pathlib import Path

# An experiment runs in a copy of the checkout, and DVC_ROOT then names the original.
_CHECKOUT = Path(os.environ.get("DVC_ROOT") or Path(__file__).parents[1])

os.environ["DO_NOT_TRACK"] = "1"
os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"] = "false"
os.environ["PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY"] = "false"
os.environ["PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT"] = "false"

# A home of its own keeps runs away from whichever server the user's Prefect profile names.
os.environ.setdefault("PREFECT_HOME", str(_CHECKOUT.absolute() / ".prefect"))
# Two lines a video belong in the UI. The terminal gets each stage's summary and its faults.
os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", "textlapse")
