# Snakemake finds this profile by itself. It overrides --profile, so it must not set cores or an executor.

# The workflow takes a lock of its own, which a crash cannot leave behind.
nolock: true
rerun-incomplete: true
show-failed-logs: true
# Longest job first, without solving a programme before every job.
scheduler: greedy
scheduler-greediness: 1
