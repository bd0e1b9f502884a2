import os
import subprocess
import sys

import pytest


@pytest.fixture
def python():
    """Runs code in a fresh interpreter, with extra environment variables (None removes one)."""

    def run(code, *arguments, **variables):
        environment = {
            name: str(value) for name, value in (os.environ | variables).items() if value is not None
        }
        command = [sys.executable, "-c", code, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done

    return run
