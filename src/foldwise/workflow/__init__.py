"""What the Snakefile and the scripts need. Nothing here imports Snakemake."""
