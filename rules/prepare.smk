rule simulate:
    output:
        folders.work / "company.csv",
        folders.work / "messages.csv",
    log:
        plan.log("simulate"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    params:
        settings=plan.settings("simulate"),
    shell:
        plan.command("simulate")


rule read:
    """Download the table if need be, and settle each column's type."""
    input:
        rules.simulate.output if "simulate" in plan.study else [],
    output:
        table=folders.work / "table.parquet",
        changes=folders.work / "table.changes.parquet",
        # Snakemake keeps its record of settings in that folder. If it is lost, all is redone.
        provenance=touch(Path(".snakemake", "foldwise", plan.study["name"])),
    log:
        plan.log("read"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: plan.threads
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("read"),
    shell:
        plan.command("read")


rule clean:
    input:
        rules.read.output.table,
        rules.read.output.changes,
    output:
        table=folders.work / "clean.parquet",
        changes=folders.work / "clean.changes.parquet",
        profile=folders.root / "profile.json",
        by_row=folders.root / "missing_by_row.csv",
    log:
        plan.log("clean"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: plan.threads
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("clean"),
    shell:
        plan.command("clean")


rule reconcile:
    input:
        rules.clean.output.table,
        rules.clean.output.changes,
    output:
        table=folders.reconciled,
        changes=folders.work / "changes.parquet",
        change_list=folders.root / "changes.csv",
        mismatches=folders.root / "mismatches.csv",
    log:
        plan.log("reconcile"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: plan.threads
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("reconcile"),
    shell:
        plan.command("reconcile")


rule cleaned_table:
    """Slow for a large table, so it runs beside the next stages."""
    input:
        folders.reconciled,
    output:
        folders.root / "cleaned.csv",
    log:
        plan.log("cleaned_table"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("cleaned_table"),
    shell:
        plan.command("cleaned_table")


rule graph:
    input:
        rules.read.output.table,
    output:
        folders.graph,
    log:
        plan.log("graph"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: plan.threads
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("graph"),
    shell:
        plan.command("graph")


rule features:
    input:
        folders.reconciled,
        plan.graph,
    output:
        folders.features,
    log:
        plan.log("features"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("features"),
    shell:
        plan.command("features")


rule splits:
    input:
        folders.reconciled,
        folders.features,
    output:
        folders.splits,
        folders.layout,
    log:
        plan.log("splits"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("splits"),
    shell:
        plan.command("splits")


checkpoint resolve:
    """Check the selections against the features, and note the sizes that the job list follows."""
    input:
        folders.features,
        folders.layout,
    output:
        folders.resolved,
    log:
        plan.log("resolve"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    params:
        settings=plan.settings("resolve"),
    shell:
        plan.command("resolve")
