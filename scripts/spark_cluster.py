"""Start or stop a standalone Spark master with two small workers, all on this machine's loopback address.

`start` prints the engine's URL. FOLDER keeps each process's id and log.
"""

import argparse
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyspark

LOOPBACK = "127.0.0.1"
START_SECONDS = 120
SPARK_HOME = Path(pyspark.__file__).parent
ENVIRONMENT = {
    "SPARK_HOME": str(SPARK_HOME),
    "SPARK_LOCAL_IP": LOOPBACK,  # for the status pages and the executors too
    "SPARK_DAEMON_MEMORY": "256m",
    "SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false",
}


def start(folder: Path) -> str:
    if any(map(process_of, folder.glob("*.pid"))):
        sys.exit(f"a cluster is already running from {folder}")
    folder.mkdir(parents=True, exist_ok=True)
    port = free_port()
    url = f"spark://{LOOPBACK}:{port}"
    try:
        launch(folder, "master", "master.Master", "--port", str(port))
        await_line(folder, "master", "I have been elected leader")
        for name in ("worker1", "worker2"):
            launch(folder, name, "worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", name, url)
        for name in ("worker1", "worker2"):
            await_line(folder, name, "Successfully registered with master")
    except BaseException:
        stop(folder)
        raise
    return url


def stop(folder: Path) -> None:
    for record in folder.glob("*.pid"):
        if process := process_of(record):
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        record.unlink()


def launch(folder: Path, name: str, role: str, *arguments: str) -> None:
    command = [str(SPARK_HOME / "bin" / "spark-class"), f"org.apache.spark.deploy.{role}"]
    with (folder / f"{name}.log").open("w") as log:
        process = subprocess.Popen(
            [*command, "--host", LOOPBACK, "--webui-port", "0", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=folder,
            env=os.environ | ENVIRONMENT | {"SPARK_LOCAL_DIRS": str(folder / "blocks")},
            start_new_session=True,
        )
    (folder / f"{name}.pid").write_text(f"{process.pid}\n")


def await_line(folder: Path, name: str, line: str) -> None:
    log, deadline = folder / f"{name}.log", time.monotonic() + START_SECONDS
    while line not in log.read_text():
        if time.monotonic() > deadline or not process_of(folder / f"{name}.pid"):
            sys.exit(f"{name} did not start: see {log}")
        time.sleep(0.1)


def process_of(record: Path) -> psutil.Process | None:
    """The recorded process, unless it has ended and its id perhaps gone to another."""
    with suppress(psutil.Error):
        process = psutil.Process(int(record.read_text()))
        if Path(process.cwd()) == record.parent:
            return process
    return None


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as server:
        return int(server.getsockname()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("folder", metavar="FOLDER", type=Path, nargs="?", default=Path("build/cluster"))
    arguments = parser.parse_args()
    if arguments.action == "start":
        print(start(arguments.folder.resolve()))
    else:
        stop(arguments.folder.resolve())


if __name__ == "__main__":
    main()
