# Needs the `slurm` extra. Add your site's settings with, for example:
#   --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
latency-wait: 60
# Each attempt asks for more memory and time.
retries: 2
# A queue costs seconds a job, so short jobs are submitted eight at a time, to run on two cores.
group-components: [short=8]
cores: 2
# Unlike sacct, squeue works without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
