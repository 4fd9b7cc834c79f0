"""Peers that need older libraries than SPARE does, each in an environment of its own.

peers/NAME.txt lists an environment's packages, and a first line `# PROGRAM` names another Python
for it. It is made on first use, in build/peers or in the folder that SPARE_PEERS names.
"""

import functools
import importlib
import os
import pickle
import subprocess
import sys
from pathlib import Path

from timing import best_time

HERE = Path(__file__).resolve().parent


class Peer:
    """Work for an environment: `function` in peers/ takes the arguments, and returns the call.

    Only that call is timed. Arguments and results are plain values and arrays.
    """

    def __init__(self, environment, function, *arguments):
        self.environment, self.function, self.arguments = environment, function, arguments

    def time(self, budget, clock):
        worker = _worker(self.environment)
        pickle.dump((self.function, self.arguments, budget, clock), worker.stdin, protocol=4)
        worker.stdin.flush()
        return pickle.load(worker.stdout)


@functools.cache
def _worker(name):
    folder = Path(os.environ.get("SPARE_PEERS", HERE.parent / "build" / "peers"), name)
    packages, python = HERE / "peers" / f"{name}.txt", folder / "bin" / "python"
    if not folder.exists():
        first = packages.read_text().splitlines()[0]
        base = first.removeprefix("# ") if first.startswith("# ") else sys.executable
        subprocess.run([base, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qr", packages], check=True)
    return subprocess.Popen([python, "-E", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _serve():
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):
        function, arguments, budget, clock = pickle.load(sys.stdin.buffer)
        module, name = function.split(".")
        call = getattr(importlib.import_module(f"peers.{module}"), name)(*arguments)
        pickle.dump(best_time(call, budget, clock), answers, protocol=4)
        answers.flush()


if __name__ == "__main__":
    _serve()
