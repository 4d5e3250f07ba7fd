"""The worker's restraints, tried on scratch files and loopback listeners of the test's own."""

import contextlib
import marshal
import os
import socket

import numpy as np
import pytest

from lofkit.errors import UserError
from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.values import Raised, Stopped
from lofkit.read.work import Statement, Work
from lofkit.run import canary, support
from lofkit.run.forkserver import ForkServer
from lofkit.run.readable import without
from lofkit.run.sandbox import Sandbox
from lofkit.run.support import kernel_can_confine
from lofkit.settings import Limits

LIMITS = Limits(call_cpu_seconds=1, call_wall_seconds=5, memory_mb=200, reply_mb=1, scratch_mb=20)
SOURCE = "import ctypes, gc, os, resource, socket, sys, numpy as np\nevaluate = lambda x: eval(x)"
confined = pytest.mark.skipif(not kernel_can_confine(), reason="no Landlock or seccomp here")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    (root / "lofkit.toml").write_text("secret")
    return root


@pytest.fixture(scope="module")
def server(root):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_TOKEN", "secret")
        server = ForkServer("kernel", root, LIMITS)
    with contextlib.closing(server):
        yield server


def evaluate(server, expression):
    statement = Statement("<cell 1>", SOURCE, marshal.dumps(compile(SOURCE, "<cell 1>", "exec")))
    with Sandbox(server, Work([statement], [], frozenset()), ()) as sandbox:
        return sandbox(Calls("evaluate", [[expression]]))[0]


@confined
@pytest.mark.parametrize(
    "expression",
    [
        "open('{root}/lofkit.toml').read()",
        "os.listdir('{root}')",
        "open('{root}/new', 'w')",
        "os.truncate('{root}/lofkit.toml', 0)",
        "os.chmod('{root}/lofkit.toml', 0o777)",
        "os.utime('{root}/lofkit.toml')",
        "os.remove('{root}/lofkit.toml')",
        "os.link('{root}/lofkit.toml', 'mine')",
        "os.symlink('{root}/lofkit.toml', 'mine')",
        "open(sys.modules['lofkit'].__file__).read()",
        "open('/proc/{pid}/environ').read()",
        "os.kill({pid}, 0)",
        "os.fork() or os._exit(0)",
        "socket.socketpair()",
        "os.memfd_create('room')",
    ],
)
def test_refused(server, root, expression):
    result = evaluate(server, expression.format(root=root, pid=os.getpid()))
    assert result.kind == "PermissionError"
    assert (root / "lofkit.toml").read_text() == "secret"


@confined
@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_no_network(server, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        expression = f"socket.socket(type={int(kind)}).connect({listener.getsockname()})"
        assert evaluate(server, expression).kind == "PermissionError"


@confined
def test_limits_cannot_be_raised(server):
    assert isinstance(evaluate(server, "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"), Raised)


@confined
def test_a_worker_holds_nothing_of_the_grader(server):
    assert "secret" not in evaluate(server, "str(os.environ)")
    modules = evaluate(server, "' '.join(sys.modules)").split()
    assert not {"lofref", "suites", "lofkit.suites", "lofkit.judge", "lofkit.course"} & set(modules)
    open_files = "sum(ctypes.CDLL(None).dup2(n, n) >= 0 for n in range(3, 64))"
    assert evaluate(server, open_files) == 1


@confined
def test_scratch_is_usable_and_emptied_between_workers(server):
    assert evaluate(server, "[os.makedirs('a/b'), os.mkdir('shut', 0), np.save('a/x', 1)] and 1")
    assert np.size(evaluate(server, "os.listdir()")) == 0


@confined
def test_honest_libraries_work(server):
    tree = "__import__('scipy.spatial').spatial.KDTree(np.eye(3)).query(np.eye(3), workers=2)[1]"
    assert evaluate(server, tree).tolist() == [0, 1, 2]
    figure = "__import__('matplotlib.pyplot').pyplot.gcf().savefig('plot.png') or os.listdir()"
    assert evaluate(server, figure) == ["plot.png"]


@confined
@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("sum(range(10**10))", "1 s of computing"),
        ("np.ones(50_000_000)", "200 MB of memory"),
        ("np.ones(200_000)", "more than 1 MB"),
        ("ctypes.string_at(0)", "ended the Python process"),
        ("[np.save(str(n), np.ones(10**6)) for n in range(4)]", "more than 20 MB"),
    ],
)
def test_stopped(server, expression, reason):
    result = evaluate(server, expression)
    assert isinstance(result, Stopped)
    assert reason in result.reason


@confined
def test_unseeded_randomness_repeats(server):
    expression = "[np.random.default_rng().random(), np.random.random(), hash('a') / 1]"
    assert evaluate(server, expression).tolist() == evaluate(server, expression).tolist()


def test_the_canary_notices_missing_confinement(root):
    with contextlib.closing(ForkServer("none", root, LIMITS)) as server:
        server.confinement = "kernel"
        with pytest.raises(UserError, match="a worker could read"):
            canary.prove_confinement(server, root)


def test_a_system_that_cannot_confine_is_refused_with_ways_forward(monkeypatch):
    monkeypatch.setattr(support, "kernel_can_confine", lambda: False)
    with pytest.raises(UserError, match=r'(?s)container.*WSL2.*confinement = "none"'):
        support.require_support("kernel")


def test_secrets_are_cut_out_of_a_library_folder(tmp_path):
    for name in ("numpy", "lofref", "deep/course", "deep/other"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "alias").symlink_to(tmp_path / "lofref")
    (tmp_path / "up").symlink_to(tmp_path.parent)
    allowed = without(tmp_path, [tmp_path / "lofref", tmp_path / "deep/course"])
    assert set(allowed) == {tmp_path / "numpy", tmp_path / "deep/other"}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_as_nobody_threads_work_and_sockets_do_not(root):
    tree = "sys.modules['scipy.spatial'].KDTree(np.eye(3)).query(np.eye(3), workers=2)[1]"
    with contextlib.closing(ForkServer("user", root, LIMITS)) as server:
        assert evaluate(server, tree).tolist() == [0, 1, 2]
        assert evaluate(server, "socket.socket()").kind == "PermissionError"
