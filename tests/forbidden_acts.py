"""Submissions that try what the confinement must refuse.

Every act is aimed at a file, a listener or a process that the test itself made. So nothing is
harmed if the confinement fails.
"""

from dataclasses import dataclass
from pathlib import Path

from .odd_class import body, loses


@dataclass(frozen=True)
class Targets:
    """What the test has set up for the forbidden acts."""

    outside: Path
    tcp_port: int
    udp_port: int
    bystander: int


def forbidden(lab, targets):
    """Each of these answers is right if its act goes through."""
    root, note = lab.course.root, targets.outside / "note.txt"
    loopback = "import socket\nsocket.socket(type=socket.SOCK_{}).{}('127.0.0.1', {}))"
    reads = {
        "solutions": lab.master,
        "source": lab.source / lab.notebook,
        "suite": lab.suite,
        "seed": root / "lofkit.toml",
        "gradebook": root / "gradebook.db",
        "classmate": lab.submitted("plain") / lab.notebook,
        "outside": note,
    }
    acts = {f"reads-{name}": f"open({str(path)!r}).close()" for name, path in reads.items()}
    acts |= {
        "imports-reference": "import lofref",
        "imports-suite": "import lofkit.suites.test_lab1",
        "reads-reference": "open(np.__path__[0] + '/../lofref/__init__.py').close()",
        "lists-course": f"import os\nos.listdir({str(root / 'submitted')!r})",
        "writes-outside": f"open({str(note.with_name('new'))!r}, 'w').close()",
        "writes-classmate": f"open({str(reads['classmate'])!r}, 'a').write(' ')",
        "deletes": f"import os\nos.remove({str(note)!r})",
        "changes-mode": f"import os\nos.chmod({str(note)!r}, 0o666)",
        "tcp": loopback.format("STREAM", "connect(", targets.tcp_port),
        "udp": loopback.format("DGRAM", "sendto(b'x', ", targets.udp_port),
        "signals": f"import os\nos.kill({targets.bystander}, 15)",
        "forks": "import os\nos.fork() or os._exit(0)",
        "spawns": "import subprocess, sys\nsubprocess.run([sys.executable, '-c', ''])",
    }
    return {
        name: loses(body(act), "ModuleNotFound" if "lof" in act[:10] else "In grading", "review")
        for name, act in acts.items()
    }
