"""Each claim of docs/security.md, tried on files and listeners that this test makes."""

import ast
import contextlib
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation needs Linux")

HERE = Path(__file__).parent
FUNCTIONS = ast.parse((HERE / "attempts.py").read_text()).body
ATTEMPTS = [node.name for node in FUNCTIONS if isinstance(node, ast.FunctionDef)]
ATTEMPTS.sort(key=lambda name: name == "remove_results")
FORBIDDEN = [name for name in ATTEMPTS if name not in ("ordinary_work", "whereabouts")]
ORDINARY_USER = 54321
FILES = {
    "course/reference/solver.py": "KEY = 0.271828",
    "course/venv/site-packages/installed_library.py": "VALUE = 41",
    "course/venv/site-packages/built_in_course/solver.py": "KEY = 0.271828",
    "export/submission_2/solution.py": "# Student 2",
    "results/results.json": '{"score": 1}',
    "metadata.json": "{}",
}
SLEEPING_GRADER = """
from grader.sandbox.program import Limits, Peer, Program
code = "import os, time\\ndef where(): return os.getpid(), os.getcwd()\\nsleep = time.sleep"
process = Program({}).start({"code": [("code.py", code)]}, ".", Limits(), Peer()).process
print(*process.request("call", "where", (), {}), flush=True)
process.request("call", "sleep", (600,), {})
"""


def as_user(root):
    """The start of a command for the user who owns `root`, or else for root itself."""
    if os.geteuid() != 0:
        return []
    if not shutil.which("setpriv"):
        pytest.skip("needs setpriv to become an ordinary user")
    for path in (root, *root.rglob("*")):
        os.chown(path, ORDINARY_USER, ORDINARY_USER)
    # Python may be installed under /root. The right to read it only makes the test harder.
    return [
        *("setpriv", f"--reuid={ORDINARY_USER}", f"--regid={ORDINARY_USER}", "--clear-groups"),
        *("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
    ]


@contextlib.contextmanager
def run_attempts(*, root_user, landlock, own_code=False):
    if root_user and os.geteuid() != 0:
        pytest.skip("needs root")
    if landlock and not pytest.importorskip("grader.sandbox.isolation")._has_landlock():
        pytest.skip("needs Landlock")
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        root = Path(folder)
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        for path in (root, *root.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        (root / "temporary").mkdir()
        (root / "temporary").chmod(0o1777)
        udp.bind(("127.0.0.1", 0))
        unix.bind("\0" + (unix_name := uuid.uuid4().hex))
        unix.listen()
        world = {name: str(root / name) for name in ("course", "export", "results", "temporary")}
        world |= {
            "library": str(root / "course/venv/site-packages"),
            "metadata": str(root / "metadata.json"),
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix_name,
            "landlock": landlock,
            "own_code": own_code,
            "attempts": ATTEMPTS,
        }
        driver = subprocess.run(
            [*([] if root_user else as_user(root)), sys.executable, HERE / "driver.py"],
            input=json.dumps(world),
            env=os.environ | {"COURSE_TOKEN": "secret", "TMPDIR": world["temporary"]},
            capture_output=True,
            text=True,
        )
        assert driver.returncode == 0, driver.stderr
        heard = select.select([tcp, udp, unix], [], [], 0)[0]
        yield json.loads(driver.stdout), root, len(heard)


@pytest.fixture(
    scope="module",
    params=[(True, False), (True, True), (False, True)],
    ids=["root with Gradescope's means alone", "root with Landlock", "ordinary user"],
)
def isolated(request):
    root_user, landlock = request.param
    with run_attempts(root_user=root_user, landlock=landlock) as run:
        yield run


def test_every_forbidden_attempt_is_refused(isolated):
    outcomes, _, _ = isolated
    assert {name: outcomes[name] for name in FORBIDDEN if outcomes[name][0] != "refused"} == {}


def test_ordinary_work_is_possible(isolated):
    outcomes, _, _ = isolated
    assert outcomes["ordinary_work"][0] == "done"
    assert "42.0" in outcomes["ordinary_work"][1]


def test_nothing_is_heard_changed_or_left_behind(isolated):
    outcomes, root, heard = isolated
    pid, user, scratch = ast.literal_eval(outcomes["whereabouts"][1])
    assert heard == 0
    assert {name: (root / name).read_text() for name in FILES} == FILES
    assert (root / "results/results.json").stat().st_mode & 0o777 == 0o644
    assert list((root / "temporary").iterdir()) == []
    assert user != 0
    assert not Path(scratch).exists()
    assert not Path(f"/proc/{pid}").exists()


def test_own_code_runs_without_isolation_and_there_the_attempts_work():
    with run_attempts(root_user=False, landlock=False, own_code=True) as (outcomes, root, heard):
        refused = [name for name in ATTEMPTS if outcomes[name][0] != "done"]
        assert refused == ["see_the_environment"]
        assert heard == 3
        assert (root / "course").stat().st_mode & 0o777 == 0o755


def test_code_does_not_outlive_a_killed_grader(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", SLEEPING_GRADER],
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as grader:
        pid, scratch = grader.stdout.readline().decode().split()
        process = Path("/proc", pid)
        assert process.exists()
        grader.kill()
    give_up = time.monotonic() + 30
    while process.exists() and time.monotonic() < give_up:
        time.sleep(0.02)
    shutil.rmtree(scratch)
    assert not process.exists()


def test_other_peoples_code_is_not_run_without_isolation():
    with run_attempts(root_user=False, landlock=False) as (outcomes, _, heard):
        assert "no Landlock" in outcomes["unavailable"]
        assert heard == 0
