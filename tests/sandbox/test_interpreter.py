"""Each test aims the code at a file, variable, process or listener that the test made itself."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import psutil
import pytest

from tsreason.errors import InputError, RunError
from tsreason.sandbox import pool
from tsreason.sandbox.interpreter import NO_OUTPUT, STATE_LOST, Interpreter, Limits, Outcome, Table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

TABLE = Table({"flow": np.array([3.0, np.nan, 9.0, 4.0])}, range(1, 5), "step")
LIBC = "import ctypes, os\nlibc = ctypes.CDLL(None)\n"
SECRET = "a-secret-of-this-test"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An install folder that holds a library which the code may use, beside things which it may not."""
    folder = tmp_path_factory.mktemp("site-packages")
    shutil.copytree(Path(find_spec("patsy").origin).parent, folder / "patsy")
    for package in ("tsreason", "tsreason_generators"):
        (folder / package).mkdir()
        (folder / package / "__init__.py").write_text(f"KEY = {SECRET!r}")
    return folder


@pytest.fixture(scope="module")
def interpreter(site):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TSREASON_TEST_SECRET", SECRET)
        patch.syspath_prepend(site)
        started = Interpreter(Limits(seconds=3, memory=2**28, output=600))
    with started:
        yield started


@pytest.fixture(scope="module")
def cramped():
    """Calls get little time, and idle sessions 100 MB in all."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "available_memory", lambda: 400 * 2**20)
        started = Interpreter(Limits(seconds=0.4, memory=2**27))
    with started:
        yield started


def opened(interpreter):
    session = interpreter.session(TABLE)
    yield session
    session.close()


@pytest.fixture
def session(interpreter):
    yield from opened(interpreter)


@pytest.fixture
def hurried(cramped):
    yield from opened(cramped)


@pytest.fixture
def run(session):
    return lambda code: session.run(code).text


def process_of(session):
    return psutil.Process(int(session.run("import os; os.getpid()").text))


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


# What the model sees


def test_variables_last_between_calls_and_belong_to_one_session(interpreter, session):
    assert session.run("peak = int(data.flow.idxmax())") == Outcome(NO_OUTPUT, state_lost=False)
    assert session.run("np.extra = 1\npeak").text == "3"
    assert interpreter.session(TABLE).run("'peak' in dir(), hasattr(np, 'extra')").text == "(False, False)"


def test_output_comes_in_order_and_ends_with_the_last_expression(run):
    code = "import os, sys\nprint(1)\nprint(2, file=sys.stderr)\nos.write(1, b'3\\n')\nprint(4, end=' ')\n'five'"
    assert run(code) == "1\n2\n3\n4 'five'"


def test_errors_and_warnings_show_the_models_lines_and_no_path(run):
    assert run("x = 1\nprint('before')\ndata['level']").splitlines()[:4] == [
        "before",
        "Traceback (most recent call last):",
        '  File "<call 1>", line 3, in <module>',
        "    data['level']",
    ]
    assert run("x") == "1"
    assert run("y = np.log(np.zeros(1))") == "RuntimeWarning: divide by zero encountered in log"
    for code, error in (
        ("data['level']", "KeyError"),
        ("from numpy import nothing", "ImportError"),
        ("def f(:", "SyntaxError"),
        ("def f(): f()\nf()", "RecursionError"),
    ):
        text = run(code)
        assert error in text and " /" not in text and "(/" not in text and '"/' not in text and len(text) < 500


def test_long_output_keeps_its_head_and_tail(run):
    text = run("print('a' * 300 + 'é' * 200_000 + 'z' * 300, end='')")
    assert text == "a" * 300 + "\n[... 200,000 characters left out ...]\n" + "z" * 300


def test_wide_frames_show_every_column(run):
    text = run("pd.DataFrame(np.zeros((1, 30), int)).add_prefix('column')")
    assert all(f"column{number}" in text for number in range(30))


@pytest.mark.parametrize(
    ("index", "code", "shown"),
    [
        ([], "data.shape", "(0, 0)"),
        ([5, 6, 7], "data.index", "RangeIndex(start=5, stop=8, step=1, name='when')"),
        ([5, 7, 6], "data.index.tolist()", "[5, 7, 6]"),
        (["2024-01-01", "2024-01-02", "2024-01-03"], "data.index.freqstr, data.shape", "('D', (3, 0))"),
        (["2024-03-31T01:00+01:00", "2024-03-31T03:00+02:00"], "data.index.hour.tolist()", "[0, 1]"),
        (["1500-01-01", "1501-01-01"], "data.index.year.tolist()", "[1500, 1501]"),
    ],
)
def test_the_table_becomes_data(interpreter, index, code, shown):
    assert interpreter.session(Table({}, index, "when")).run(code).text == shown


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("round(float((np.ones((300, 300)) @ np.linalg.inv(np.eye(300))).sum()))", "90000"),
        ("from scipy.signal import find_peaks\nfind_peaks(data.flow.fillna(0))[0]", "array([2])"),
        ("from scipy.optimize import linprog\nlinprog([1, -1], bounds=(1, 2)).x", "array([1., 2.])"),
        ("import scipy.fft\nscipy.fft.rfft(np.ones((64, 4096)), workers=-1)[0, :1].real", "array([4096.])"),
        ("import scipy.io, statsmodels.api as sm\nsm.datasets.nile.load().data.shape", "(100, 2)"),
        ("from statsmodels.formula.api import ols\nols('flow ~ 1', data).fit().params.round(2).tolist()", "[5.33]"),
        (
            "from statsmodels.tsa.arima.model import ARIMA\n"
            "ARIMA(np.random.randn(99).cumsum(), order=(1, 0, 0)).fit().arparams > 0.8",
            "array([ True])",
        ),
        ("pd.Timestamp('2024-07-01', tz='UTC').tz_convert('Asia/Tokyo').hour", "9"),
        ("import zoneinfo\npd.Timestamp('2024-07-01', tz='UTC').astimezone(zoneinfo.ZoneInfo('Asia/Dubai')).hour", "4"),
        ("import graphlib, gzip, pickle\nclass A: x = 2\npickle.loads(pickle.dumps(A())).x", "2"),
    ],
)
def test_the_libraries_work(run, code, shown):
    assert run(code) == shown


def test_the_same_calls_give_the_same_state_in_another_interpreter(session, hurried):
    code = "import random\nrandom.random(), np.random.rand(), np.random.default_rng().random(), hash('a')"
    first = session.run(code).text
    assert first == hurried.run(code).text != session.run(code).text


# Isolation


def test_it_cannot_import_tsreason_even_from_beside_a_library(run, site):
    assert run(f"open({str(site / 'patsy/__init__.py')!r}).read() > ''") == "True"
    assert run("import sys\n[name for name in sys.modules if 'tsreason' in name]") == "[]"
    for package in ("tsreason", "tsreason_generators"):
        assert "ModuleNotFoundError" in run(f"import {package}")
        assert "ModuleNotFoundError" in run(f"sys.path.append({str(site)!r})\nimport {package}")
        assert "PermissionError" in run(f"open({str(site / package / '__init__.py')!r})")
        assert "PermissionError" in run(f"open({f'{site}/patsy/../{package}/__init__.py'!r})")
    assert "PermissionError" in run(f"import os\nos.listdir({str(site)!r})")


def test_it_cannot_read_a_file(run, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text(SECRET)
    assert "PermissionError" in run(f"pd.read_csv({str(secret)!r})")
    assert run(f"{LIBC}libc.open({bytes(secret)!r}, 0)") == "-1"  # it is the kernel that refuses, not Python


def test_it_cannot_change_a_file_even_one_that_it_can_read(run, site):
    file = site / "patsy/note"
    file.write_text("kept")
    before = file.stat()
    assert run(f"import os\npath = {str(file)!r}\nopen(path).read()") == "'kept'"
    for code in (
        *("open(path, 'a')", "open(path + '2', 'w')", "os.open(path, os.O_RDONLY | os.O_TRUNC)", "os.remove(path)"),
        *("os.truncate(path, 0)", "os.chmod(path, 0)", "os.utime(path)", "os.rename(path, path + '2')"),
        "import fcntl; fcntl.flock(open(path), fcntl.LOCK_EX)",
    ):
        assert "PermissionError" in run(code), code
    assert file.read_text() == "kept" and file.stat().st_ctime_ns == before.st_ctime_ns


def test_it_sees_no_variable_of_ours(session, run):
    assert run("import os\n'TSREASON_TEST_SECRET' in os.environ, 'PYTHONHASHSEED' in os.environ") == "(False, True)"
    assert "TSREASON_TEST_SECRET" not in process_of(session).environ()


def test_it_inherits_no_memory_of_ours_or_of_another_session(interpreter, session):
    other = interpreter.session(Table({"column-of-another-session": np.zeros(1)}, [0], "step"))
    other.run("data")
    pid, found = process_of(session).pid, set()
    session.run("mine = 'text-of-this' + '-session'")
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, access = line.split()[:2]
            start, end = (int(address, 16) for address in span.split("-"))
            if access.startswith("rw"):
                held = os.pread(memory.fileno(), end - start, start)
                found |= {text for text in (SECRET, "of-another-session", "of-this-session") if text.encode() in held}
    assert found == {"of-this-session"}


def test_it_cannot_reach_a_listener(run, tmp_path):
    for family, address in ((socket.AF_INET, ("127.0.0.1", 0)), (socket.AF_UNIX, str(tmp_path / "s"))):
        with socket.create_server(address, family=family) as listener:
            code = f"import socket\nsocket.socket({int(family)}).connect({listener.getsockname()!r})"
            assert "PermissionError" in run(code)
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_it_holds_no_descriptor_of_the_server_or_of_another_session(interpreter, session):
    other = interpreter.session(TABLE)
    server, neighbour, own = process_of(other).parent(), process_of(other), process_of(session)

    def held(process):
        return {os.readlink(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()} - {os.devnull}

    assert len(held(own)) == 2 and not held(own) & (held(server) | held(neighbour))


def test_it_cannot_start_a_process_or_thread(run):
    assert "PermissionError" in run("import os\nos.fork()")
    assert "PermissionError" in run("import sys\nos.execv(sys.executable, ['python', '-V'])")
    assert "can't start new thread" in run("import threading\nthreading.Thread(target=print).start()")


def test_it_cannot_signal_or_inspect_another_session(interpreter, run):
    other = interpreter.session(TABLE)
    other.run("kept = 1")
    run(f"import os, resource, time\npid = {process_of(other).pid}")
    for code in (
        *("os.kill(pid, 9)", "open(f'/proc/{pid}/mem')", "open(f'/proc/{pid}/environ')", "open(f'/proc/{pid}/fd/1')"),
        *("os.readlink(f'/proc/{pid}/cwd')", "resource.prlimit(pid, 0)", "time.clock_gettime(~pid << 3 | 2)"),
    ):
        assert "PermissionError" in run(code), code
    assert other.run("kept").text == "1"


# Limits and accidents


@pytest.mark.parametrize(
    "code",
    [
        "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
        "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\nsum(range(10**15))",
        "import time\ntime.sleep(1000)",
        "import os, time\nos.closerange(0, 9)\ntime.sleep(1000)",
    ],
)
def test_it_cannot_outlast_its_time_and_then_starts_afresh(hurried, code):
    process = process_of(hurried)
    outcome = hurried.run(f"x = 1\ndata.iloc[2, 0] = 0\nprint('begun')\n{code}")
    assert outcome == Outcome(f"begun\nThe code was stopped at its time limit of 0.4 s. {STATE_LOST}", state_lost=True)
    assert not process.is_running()
    assert hurried.run("'x' in dir(), 'os' in dir(), int(data.flow.max())").text == "(False, False, 9)"


def test_the_time_limit_is_for_each_call(hurried):
    code = "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass"
    assert not any(hurried.run(code).state_lost for _ in range(3))


def test_it_cannot_pass_its_memory(run):
    assert run("len(np.empty(2**27, 'u1'))") == str(2**27)
    assert "MemoryError" in run("np.empty(2**29, 'u1')")
    assert "PermissionError" in run("import mmap\nmmap.mmap(-1, 4096)")
    assert run(f"{LIBC}libc.setrlimit(9, bytes(16))") == "-1"
    assert "MemoryError" in run("hoard = []\nwhile True: hoard.append(bytes(10**6))")
    assert run("del hoard\nlen(data)") == "4"


def test_it_cannot_run_between_calls_even_if_it_pretends_to_be_done(session):
    process = process_of(session)
    session.run(
        "import sys\nframe = sys._getframe()\nwhile 'request' not in frame.f_locals: frame = frame.f_back\n"
        "os.write(3, frame.f_locals['request']['receipt'].encode())\nwhile True: pass"
    )
    assert eventually(lambda: process.status() == psutil.STATUS_STOPPED)


@pytest.mark.parametrize(
    ("code", "shown", "lost"),
    [
        ("exit()", "SystemExit", False),
        ("input()", "EOFError", False),
        ("raise KeyboardInterrupt", "KeyboardInterrupt", False),
        ("import sys\nsys.stdout.close()", NO_OUTPUT, False),
        ("import os\n_ = os.write(1, b'a\\xffb')", "a\ufffdb", False),
        ("print('\\ud800')", "\\ud800", False),
        ("'\ud800'", "UnicodeEncodeError", False),
        ("\0", "null bytes", False),
        pytest.param(f"len('{'a' * 10**6}')", "1000000", False, id="long code"),
        ("import os\nos._exit(3)", "exit code 3", True),
        ("import ctypes\nctypes.string_at(0)", "Segmentation fault", True),
        ("while True: print('x' * 9999)", "printed too much", True),
        ("import os\nwhile True: os.write(3, b'junk' * 9999)", "file descriptor", True),
    ],
)
def test_accidents_give_an_outcome_and_the_session_goes_on(session, code, shown, lost):
    session.run("x = 1")
    outcome = session.run(code)
    assert shown.encode() in outcome.text.encode() and len(outcome.text) < 900
    assert outcome.state_lost == (STATE_LOST in outcome.text) == lost
    assert session.run("print('x' in dir())").text == str(not lost)


# Many sessions, and failures of ours


def test_sessions_run_in_many_threads_at_once(interpreter):
    def converse(number):
        session = interpreter.session(Table({"x": np.array([number])}, [0], "step"))
        session.run("y = int(data.x[0])")
        text = session.run("y * 2").text
        session.close()
        return int(text)

    with ThreadPoolExecutor(12) as threads:
        assert list(threads.map(converse, range(24))) == list(range(0, 48, 2))


def test_the_largest_idle_session_gives_way_and_is_rebuilt(cramped, hurried):
    small = cramped.session(TABLE)
    first, second = process_of(hurried), process_of(small)
    drawn = hurried.run("big = np.ones(60 * 2**20, 'u1')\nx = np.random.rand()\nx").text
    assert first.is_running()
    small.run("big = np.ones(40 * 2**20, 'u1')")
    assert second.is_running() and not first.is_running()
    small.close()
    assert not second.is_running()
    assert hurried.run("x") == Outcome(drawn, state_lost=False)


def test_a_process_that_is_killed_from_outside_is_not_blamed_on_the_code(session):
    process_of(session).kill()
    with pytest.raises(RunError, match="killed from outside"):
        session.run("1")
    assert session.run("os.name").text == "'posix'"


def test_a_dead_server_is_an_error_and_takes_its_workers_along():
    with Interpreter(Limits()) as interpreter:
        session = interpreter.session(TABLE)
        worker = process_of(session)
        worker.parent().kill()
        assert eventually(lambda: has_ended(worker))
        for one in (session, interpreter.session(TABLE)):
            with pytest.raises(RunError, match="server has ended"):
                one.run("1")


def test_nothing_outlives_a_parent_that_is_killed():
    program = """
from tsreason.sandbox.interpreter import *
interpreter = Interpreter(Limits())
idle, busy = (interpreter.session(Table({}, [], "step")) for _ in range(2))
print(idle.run("1").text, busy.run("2").text, flush=True)
busy.run("while True: pass")
"""
    with psutil.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"1 2\n"
        started = parent.children(recursive=True)
        parent.send_signal(signal.SIGKILL)
    assert len(started) == 3 and eventually(lambda: all(map(has_ended, started)))


def test_without_seccomp_or_linux_it_refuses(monkeypatch, tmp_path):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(RunError, match=r"only in isolation.*Unable to find libseccomp"):
        Interpreter(Limits())
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(RunError, match="the system is darwin"):
        Interpreter(Limits())


def test_without_landlock_it_refuses():
    program = """
import errno, pyseccomp
from tsreason.sandbox.interpreter import *
old_kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
old_kernel.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
old_kernel.load()
Interpreter(Limits())
"""
    error = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "RunError: Model-written code runs only in isolation" in error and "Landlock" in error


def test_a_limit_must_be_positive():
    with pytest.raises(InputError, match="limit on output"):
        Limits(output=0)
