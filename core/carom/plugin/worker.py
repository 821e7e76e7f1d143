"""The process in which a user's code runs. It takes tasks on stdin, and answers on stdout."""

import contextlib
import faulthandler
import os
import pickle
import signal
import sys
from typing import IO, Any

from carom.plugin.deadline import timer
from carom.plugin.jobs import ANSWER_MARK
from carom.run.solver_call import to_solver_error


def serve() -> None:
    # The pipes move out of the way, so that print() goes to stderr and input() finds nothing.
    tasks, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os._exit = sys.exit  # type: ignore[assignment]  # so that its line can be named
    if sys.platform != "win32":
        # A terminal would suspend this process, which is in a background group, for using it.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    # A crash is reported in the pipe of answers, so that there is no file to leave behind.
    faulthandler.enable(answers)
    timer.start(answers)
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            _perform(answers, *pickle.load(tasks))


def _perform(answers: IO[bytes], task: Any, arguments: Any, file: str, deadline: float) -> None:
    def send(kind: str, value: object = None) -> None:
        answers.write(ANSWER_MARK + pickle.dumps((kind, value)))
        answers.flush()

    with timer.running(deadline):
        try:
            for item in task(*arguments):
                send("item", item)
                timer.renew()
        except BaseException as error:
            send("failed", to_solver_error(error, file))
        else:
            send("done")
