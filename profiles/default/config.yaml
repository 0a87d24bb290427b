# Snakemake finds this profile by itself. It overrides --profile, so it must not set cores or an executor.

# The workflow takes a lock of its own, which a crash cannot leave behind.
nolock: true
rerun-incomplete: true
show-failed-logs: true
# Longest job first, without solving a programme before every job.
scheduler: greedy
scheduler-greediness: 1
# Each rule forks its job from a warm process. Without this, Snakemake would first start another Snakemake for it.
force-use-threads: true
# No limit in effect. Under the default, by the second, the scheduler wakes ever more often and takes a core.
max-jobs-per-timespan: 1000000/1m
