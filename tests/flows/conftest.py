import atexit
import importlib
import os
import shutil
import tempfile

# Prefect reads these on import, which is before any fixture runs.
os.environ["PREFECT_HOME"] = tempfile.mkdtemp(prefix="prefect-")
# The library's other tests share this process, and log with no flow running.
os.environ["PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW"] = "ignore"
os.environ.pop("PREFECT_API_URL", None)
atexit.register(shutil.rmtree, os.environ["PREFECT_HOME"], ignore_errors=True)
importlib.import_module("tasks")  # It turns Prefect's analytics off.
