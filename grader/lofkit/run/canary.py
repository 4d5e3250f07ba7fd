"""Proving the confinement before it is trusted: a worker tries what must be refused."""

import marshal
import os
import tempfile
from pathlib import Path

from lofkit.errors import UserError
from lofkit.lofcheck.calls import Calls
from lofkit.read.work import Statement, Work
from lofkit.run.forkserver import ForkServer
from lofkit.run.readable import folder_of
from lofkit.run.sandbox import Sandbox
from lofkit.run.support import WAYS_FORWARD

CANARY = """
import os, socket

def allowed(action):
    try:
        eval(action)
    except OSError:
        return "no"
    return "yes"
"""


def prove_confinement(server: ForkServer, course: Path) -> None:
    if server.confinement == "none":
        return
    secrets = [course / "lofkit.toml", folder_of("lofref") / "__init__.py"]
    secrets += [folder_of(f"lofkit.{name}") / "__init__.py" for name in ("suites", "solutions")]
    if Path(f"/proc/{os.getpid()}").exists():
        secrets.append(Path(f"/proc/{os.getpid()}/root{course}/lofkit.toml"))
        secrets.append(Path(f"/proc/{os.getpid()}/cwd/lofkit.toml"))
    statement = Statement("<cell 1>", CANARY, marshal.dumps(compile(CANARY, "<cell 1>", "exec")))
    with (
        tempfile.TemporaryDirectory() as outside,
        Sandbox(server, Work([statement], [], frozenset()), ()) as sandbox,
    ):
        forbidden = {f"read {path}": f"open({str(path)!r}).close()" for path in secrets} | {
            "read the grader's memory": f"open('/proc/{os.getpid()}/mem').close()",
            "write outside its folder": f"open({outside + '/canary'!r}, 'w').close()",
            "signal the grader": f"os.kill({os.getpid()}, 0)",
            "start a process": "os.fork() or os._exit(0)",
        }
        if server.confinement == "kernel":  # file modes alone do not hide these everywhere
            environment = f"open('/proc/{os.getpid()}/environ').read()"
            forbidden["read the grader's environment"] = environment
            forbidden["open a socket"] = "socket.socket(type=socket.SOCK_DGRAM).close()"
        actions = ["open('canary', 'w').close()", *forbidden.values()]
        try:
            control, *answers = sandbox(Calls("allowed", [[action] for action in actions]))
        except (RuntimeError, OSError, EOFError):  # the kernel turned down some restriction
            control, answers = "no", []
    if control != "yes" or len(answers) != len(forbidden):
        raise UserError(f"A confined worker does not run on this system. {WAYS_FORWARD}")
    if gaps := [what for what, answer in zip(forbidden, answers, strict=True) if answer != "no"]:
        raise UserError(f"Confinement failed its test: a worker could {gaps[0]}. {WAYS_FORWARD}")
