"""A real master with two workers, and a Spark Connect server, give the embedded engine's answers."""

import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import rulelearn

pytestmark = pytest.mark.spark

ROOT = Path(__file__).parents[2]
SHOP = ROOT / "kb" / "shop"
PATHS = "path(X, Y) :- edge(X, Y).  path(X, Z) :- path(X, Y), path(Y, Z)."
CHAINS = " ".join(f"edge({node}, {node + 1})." for node in range(120) if node % 12)


@pytest.fixture
def cluster(tmp_path, quick_java):
    script = [sys.executable, ROOT / "scripts" / "spark_cluster.py"]
    yield subprocess.check_output([*script, "start", tmp_path], text=True).strip()
    subprocess.check_call([*script, "stop", tmp_path])


@pytest.fixture
def connect_server(tmp_path, quick_java, monkeypatch):
    import pyspark

    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(pyspark.__file__).parent / "bin" / "spark-submit", "--master=local[1]"]
    command += ["--conf=spark.connect.grpc.binding.address=127.0.0.1", f"--conf=spark.connect.grpc.binding.port={port}"]
    command += ["--conf=spark.ui.enabled=false", "--class=org.apache.spark.sql.connect.service.SparkConnectServer"]
    monkeypatch.setenv("SPARK_HOME", str(command[0].parents[1]))
    log = tmp_path / "server.log"
    with log.open("w") as file, subprocess.Popen(command, cwd=tmp_path, stdout=file, stderr=file) as server:
        try:
            while "Spark Connect server started" not in log.read_text():
                assert server.poll() is None, log.read_text()
                time.sleep(0.1)
            yield f"sc://127.0.0.1:{port}"
        finally:
            server.terminate()


def paths(kb):
    kb.add(f"{CHAINS} {PATHS}")
    return sorted(kb.query("path(X, Y)"))


def tasks_started(worker: Path) -> int:
    return sum(log.read_text().count("Running task") for log in worker.glob("app-*/*/stderr"))


def kill_at_work(worker: Path, tasks: int, jobs) -> None:
    """As when a machine is lost: the worker and its executor go at once, in a task, with the blocks that they hold."""
    process = psutil.Process(int(worker.with_suffix(".pid").read_text()))
    enough = tasks_started(worker) + tasks
    while tasks_started(worker) < enough and not any(job.done() for job in jobs):
        time.sleep(0.01)
    for each in [process, *process.children()]:
        with suppress(psutil.NoSuchProcess):
            each.kill()


def test_losing_a_worker_changes_no_answer(cluster, tmp_path):
    model = rulelearn.learn(rulelearn.load(SHOP), target="customers.churned")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    url = f"{cluster}?scratch={scratch}"
    with rulelearn.load(SHOP, engine=url) as shop, rulelearn.load(engine=url) as graph, ThreadPoolExecutor() as pool:
        jobs = [pool.submit(lambda: dict(model.predict(shop))), pool.submit(paths, graph)]
        kill_at_work(tmp_path / "worker1", 4, jobs)
        were_running = [job.running() for job in jobs]
        assert [job.result() for job in jobs] == [dict(model.predict(SHOP)), paths(rulelearn.load())]
    assert were_running == [True, True]
    assert "Removing worker" in (tmp_path / "master.log").read_text()
    assert not list(scratch.iterdir())


def test_spark_connect(connect_server, tmp_path):
    (tmp_path / "edge.csv").write_text("a,b\n1,2\n1,3\n2,4\n")
    with rulelearn.load(tmp_path / "edge.csv", engine=connect_server) as kb:
        kb.add("edge(X, Y) :- a(Row, X), b(Row, Y)." + PATHS)
        assert sorted(kb.query("path(X, Y)")) == [(1, 2), (1, 3), (1, 4), (2, 4)]
