"""Starting or reaching Spark, quietly, with the settings under which it computes as the embedded engine does."""

import logging
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from rulelearn.backends.connection import EngineError
from rulelearn.errors import SettingError

_CONNECT_SECONDS = 5
_PORTS = {"spark": 7077, "sc": 15002}
_JAVA_HINT = "install Java 17 or later, and put it on the PATH or set JAVA_HOME"
_SQL_SETTINGS = {
    "spark.sql.ansi.enabled": "true",  # an overflow is an error, not a wrong number
    "spark.sql.caseSensitive": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.variable.substitute": "false",  # or ${...} in a user's text would be replaced
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.csv.parser.columnPruning.enabled": "false",  # or a ragged row would pass unseen
    "spark.sql.constraintPropagation.enabled": "false",  # its time is exponential in a query's conditions
}
_own_context = ExitStack()
"""Stops the context that was started here. A process has at most one, which its sessions share."""
_sessions: list[SparkSession] = []


@contextmanager
def session(url: str) -> Iterator[SparkSession]:
    """A session with temporary views and settings of its own, also beside one that the user has started."""
    address = "127.0.0.1" if url.startswith("local") else _own_address(url)
    with _unlogged(), _remote(url) if url.startswith("sc:") else _in_this_process(url, address) as spark:
        for key, value in _SQL_SETTINGS.items():
            if spark.conf.get(key) != value:  # to set one that is deprecated brings a warning
                spark.conf.set(key, value)
        yield spark


def _own_address(url: str) -> str:
    """The address from which this machine reaches the master. Spark itself would keep trying for minutes."""
    try:
        parts = urlsplit(url)
        place = parts.hostname or "", parts.port or _PORTS[parts.scheme]
    except ValueError:
        raise SettingError("this engine's address is not HOST:PORT", hint="for example, spark://host:7077") from None
    try:
        with socket.create_connection(place, _CONNECT_SECONDS) as probe:
            return str(probe.getsockname()[0])
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).lower()
        message = f"cannot reach Spark at {place[0]}:{place[1]}: {reason}"
        raise EngineError(message, hint="check the address, and that Spark is running there") from None


@contextmanager
def _remote(url: str) -> Iterator[SparkSession]:
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession as RemoteSession

    spark = RemoteSession(url)
    spark.client.set_retry_policies([DefaultPolicy(max_retries=4)])  # seconds, where the default is ten minutes
    try:
        yield spark
    finally:
        spark.stop()


@contextmanager
def _in_this_process(master: str, address: str) -> Iterator[SparkSession]:
    context = SparkContext._active_spark_context or _start(master, address)
    if context.master != master:
        message = f"this process already runs Spark on {context.master}, and can have only one master"
        raise EngineError(message, hint="name that one as the engine, or stop it first")
    spark = SparkSession(context).newSession()
    _sessions.append(spark)
    try:
        yield spark
    finally:
        _sessions.remove(spark)
        if not _sessions:
            _own_context.close()


def _start(master: str, address: str) -> SparkContext:
    if SparkContext._gateway is None:
        _launch_java()  # first, so that the settings start from the user's spark-defaults.conf
    settings = SparkConf().setMaster(master).setAppName("rulelearn")
    settings.setAll([("spark.ui.enabled", "false"), ("spark.ui.showConsoleProgress", "false")])
    settings.set("spark.log.level", "OFF").setIfMissing("spark.driver.host", address)
    if master.startswith("local"):  # the default, 200, suits a cluster
        settings.setIfMissing("spark.sql.shuffle.partitions", str(4 * (os.cpu_count() or 1)))
    if settings.get("spark.sql.catalogImplementation") != "hive":  # or an empty folder is left in the user's own
        settings.setIfMissing("spark.sql.warehouse.dir", _own_context.enter_context(tempfile.TemporaryDirectory()))
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        context = SparkContext(conf=settings)
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)  # Spark's own handler fails once Spark has stopped
    _own_context.callback(lambda: SparkSession(context).stop())
    return context


def _launch_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(Path(home, "bin", "java") if home else "java"):
        place = f"in JAVA_HOME, which is {home}" if home else "on the PATH"
        raise EngineError(f"Spark needs Java, and there is none {place}", hint=_JAVA_HINT)
    try:
        gateway = launch_gateway(popen_kwargs={"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL})
    except (PySparkException, OSError):
        hint = f"{_JAVA_HINT}; spark-submit --version shows Java's own message"
        raise EngineError("Java could not start Spark", hint=hint) from None
    SparkContext._ensure_initialized(gateway=gateway)


@contextmanager
def _unlogged() -> Iterator[None]:
    """PySpark logs an error, with Java's stack, before it raises it. So does its bridge to Java, at Ctrl-C."""
    from pyspark.logger import PySparkLogger

    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # no frame is passed to it

    def is_shown(record: logging.LogRecord) -> bool:
        return record.name == "root" and "py4j" not in record.pathname

    loggers = [logging.root, logging.getLogger("py4j.clientserver")]
    loggers += map(PySparkLogger.getLogger, ["SQLQueryContextLogger", "DataFrameQueryContextLogger"])
    with ExitStack() as filters:
        for logger in loggers:
            logger.addFilter(is_shown)
            filters.callback(logger.removeFilter, is_shown)
        yield
