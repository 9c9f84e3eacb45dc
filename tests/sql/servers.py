"""A PostgreSQL of the tests' own, which listens only on a socket in a temporary folder."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path


@contextmanager
def postgres_server():
    """Gives the folder of the socket."""
    binaries, account = _binaries(), _account()
    # Not pytest's folder: another user cannot enter it, and a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="rl-pg-") as folder:
        if account:
            os.chown(folder, account["user"], account["group"])
        run = partial(subprocess.run, cwd=folder, stdout=subprocess.DEVNULL, timeout=120, **account)
        # With ICU's English, "a" < "B": most real databases order text unlike the engine.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        run([binaries / "initdb", "-D", "data", "-U", "tester", "--auth=trust", "--no-sync", *locale], check=True)
        # Not through pg_ctl: as a plain child it also ends when a signal ends the tests' process group.
        address = ["-k", folder, "-p", "5432", "-h", ""]
        command = [binaries / "postgres", "-D", "data", *address, "-F", "-c", "jit=off", "-c", "log_min_messages=panic"]
        with subprocess.Popen(command, cwd=folder, **account) as server:
            try:
                deadline = time.monotonic() + 60
                while run([binaries / "pg_isready", "-h", folder, "-p", "5432"], check=False).returncode:
                    assert server.poll() is None, "PostgreSQL stopped"
                    assert time.monotonic() < deadline, "PostgreSQL does not answer"
                    time.sleep(0.1)
                yield folder
            finally:
                server.send_signal(signal.SIGQUIT)


def _binaries():
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    return Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())


def _account():
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    users = {each.pw_name: each for each in pwd.getpwall()}
    user = users.get("postgres") or users["nobody"]
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
