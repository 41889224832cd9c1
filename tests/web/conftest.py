import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from solver.web import create_app


@pytest.fixture
def client():
    app = create_app()
    app.testing = True
    return app.test_client()


@pytest.fixture(scope="module")
def serve():
    """Start `solver serve` on a free port, and give the address that it prints."""

    def start(*arguments):
        command = [sys.executable, "-m", "solver", "serve", "--port", "0", *map(str, arguments)]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        return re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]

    with ExitStack() as stack:
        yield start
