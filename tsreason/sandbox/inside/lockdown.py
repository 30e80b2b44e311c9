"""How a process gives up its rights for good: resource limits, seccomp for system calls, and Landlock for files."""

import ctypes
import errno
import mmap
import os
import resource
import signal
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_ALL_BITS = 2**64 - 1


@dataclass(frozen=True)
class Only:
    """Allows a system call if one of its arguments, under a mask, has one of some values."""

    call: str
    argument: int
    values: Iterable[int]
    mask: int = _ALL_BITS


_OWN_CLOCKS = range(12)  # other numbers name the clocks of other processes
_PRIVATE_WAIT_AND_WAKE = (128, 129, 137, 138)
_FUTEX_CLOCK_REALTIME = 256
_GET_AND_SET_FLAGS = (1, 2, 3)  # F_GETFD, F_SETFD and F_GETFL; other commands lock files and send signals
_CHANGES_A_FILE = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# Memory, the clock, writing to what is open, and leaving. There is no way to open a file or a socket, start a process
# or thread, send a signal, or change a limit.
COMPUTING: tuple[str | Only, ...] = (
    *("brk", "mprotect", "mremap", "munmap", "gettimeofday", "getrandom", "write"),
    *("exit", "exit_group", "rt_sigreturn"),
    Only("mmap", 3, [0], mask=mmap.MAP_SHARED),  # shared memory can outlast its mapping, and so pass the limit
    Only("madvise", 2, [mmap.MADV_DONTNEED]),  # root's other advice reaches pages that other processes use
    Only("futex", 1, _PRIVATE_WAIT_AND_WAKE, mask=_ALL_BITS ^ _FUTEX_CLOCK_REALTIME),
    Only("clock_gettime", 0, _OWN_CLOCKS),
)
# What an interpreter needs besides. Landlock decides which files may be read. Writing is refused here, since early
# versions of Landlock do not stop truncation.
INTERPRETING: tuple[str | Only, ...] = (
    *("read", "pread64", "lseek", "close", "getdents64", "getcwd", "writev"),
    *("stat", "lstat", "fstat", "newfstatat", "statx", "readlink", "readlinkat"),
    *("rt_sigaction", "rt_sigprocmask", "restart_syscall", "nanosleep", "sched_yield"),
    *("getpid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getrusage", "times", "time"),
    Only("open", 1, [0], mask=_CHANGES_A_FILE),
    Only("openat", 2, [0], mask=_CHANGES_A_FILE),
    Only("fcntl", 1, _GET_AND_SET_FLAGS),
    Only("clock_nanosleep", 0, _OWN_CLOCKS),
)

# From <linux/landlock.h> and <linux/prctl.h>. The calls have these numbers on x86, ARM, POWER, RISC-V and s390.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1
_READ_FILE, _READ_FOLDER = 1 << 2, 1 << 3
_EVERY_ACCESS = (1 << 13) - 1  # that the first version of Landlock knows
_SET_PARENT_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES = 1, 38

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: int | bytes) -> int:
    result = getattr(_libc, function)(*(ctypes.c_long(one) if isinstance(one, int) else one for one in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class CallFilter:
    """Refuses every system call but those allowed. It is built once, and can be enforced in many forks."""

    def __init__(self, allowed: Iterable[str | Only]) -> None:
        import pyseccomp  # raises where libseccomp is missing

        self._rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
        self._rules.set_attr(pyseccomp.Attr.CTL_TSYNC, 1)  # for every thread that a library may have started
        for rule in allowed:
            if isinstance(rule, str):
                self._rules.add_rule(pyseccomp.ALLOW, rule)
                continue
            for value in rule.values:
                condition = pyseccomp.Arg(rule.argument, pyseccomp.MASKED_EQ, rule.mask, value)
                self._rules.add_rule(pyseccomp.ALLOW, rule.call, condition)

    def enforce(self) -> None:
        self._rules.load()


class FileFilter:
    """Refuses every use of a file but reading those given, and those in the folders given."""

    def __init__(self, readable: Iterable[Path]) -> None:
        handled = struct.pack("=Q", _EVERY_ACCESS)
        try:
            self._ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
        except OSError as error:
            raise OSError(f"Landlock, of Linux 5.13 and later, is not available ({error.strerror})") from error
        for path in readable:
            access = _READ_FILE | _READ_FOLDER if path.is_dir() else _READ_FILE
            descriptor = os.open(path, os.O_PATH)
            _call("syscall", _ADD_RULE, self._ruleset, _PATH_BENEATH, struct.pack("=Qi", access, descriptor), 0)
            os.close(descriptor)

    def enforce(self) -> None:
        _call("prctl", _SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        _call("syscall", _RESTRICT_SELF, self._ruleset, 0)
        if _can_read(__file__):
            raise OSError("tsreason's own files stay readable")


def _can_read(path: str) -> bool:
    try:
        with open(path, "rb"):
            return True
    except PermissionError:
        return False


def set_limits(limits: dict[int, int]) -> None:
    """Lower each `resource.RLIMIT_*` to its value, unless it is lower already."""
    # With a limit of one byte, unlike none, the kernel does not hand a core dump to a crash reporter either.
    for limit, value in {**limits, resource.RLIMIT_CORE: 1}.items():
        _, ceiling = resource.getrlimit(limit)
        lowest = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(limit, (lowest, lowest))


def die_with(parent: int) -> None:
    _call("prctl", _SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        raise OSError("the parent has ended")
