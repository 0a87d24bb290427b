# Needs the `slurm` extra. Add your site's settings with, for example:
#   --default-resources slurm_account=NAME slurm_partition=NAME
__use_yte__: true
__definitions__:
  - from foldwise.workflow.slurm import status_command
executor: slurm
jobs: 100
latency-wait: 60
# Each attempt asks for more memory and time.
retries: 2
# A queue costs seconds a job, so short jobs are submitted eight at a time, to run on two cores.
group-components: [short=8]
cores: 2
slurm-status-command: ?status_command()
slurm-init-seconds-before-status-checks: 5
