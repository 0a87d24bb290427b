# Snakemake wants an environment for every rule. Jobs run in foldwise's own, so this holds nothing.
channels: [conda-forge]
dependencies: []
