from hypothesis import HealthCheck, settings

from rulelearn import progress

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Which test meets the compiler depends on the order of tests and on the cache. The notice is tested in a subprocess.
progress.notice.addFilter(lambda record: not record.getMessage().startswith("compiling the fast kernels"))
