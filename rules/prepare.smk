rule simulate:
    output:
        table=work / "company.csv",
        messages=work / "messages.csv",
        receipt=folders.receipt("simulate"),
    log:
        folders.log("simulate"),
    localrule: True
    params:
        study=plan.keys("simulate"),
        script=plan.script("simulate.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule read:
    """Download the table if need be, and settle each column's type."""
    input:
        simulated=rules.simulate.output.table if study.simulate else [],
    output:
        table=work / "table.arrow",
        changes=work / "table.changes.arrow",
        receipt=folders.receipt("read"),
    log:
        folders.log("read"),
    localrule: plan.is_small
    threads: plan.threads
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        file=plan.file("table"),
        study=plan.keys(
            "data.label",
            "data.id",
            "data.types",
            "data.missing",
            "data.positive",
            "data.unreviewed",
            "data.sort_by_id",
            "data.download",
            "data.sheet",
            "data.header",
            "data.separator",
            "data.encoding",
            "data.decimal",
            "data.day_first",
        ),
        script=plan.script("read.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule clean:
    input:
        table=rules.read.output.table,
        changes=rules.read.output.changes,
    output:
        table=work / "clean.arrow",
        changes=work / "clean.changes.arrow",
        profile=results / "profile.json",
        missing_by_row=results / "missing_by_row.csv",
        receipt=folders.receipt("clean"),
    log:
        folders.log("clean"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        study=plan.keys(
            "clean.drop_rows",
            "clean.sum_row",
            "clean.corrections",
            "data.positive",
            "data.unreviewed",
            "data.blank_label",
            "graph.path",
        ),
        script=plan.script("clean.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule reconcile:
    input:
        table=rules.clean.output.table,
        changes=rules.clean.output.changes,
    output:
        table=work / "reconciled.arrow",
        changes=work / "reconciled.changes.arrow",
        mismatches=work / "mismatches.arrow",
        changes_csv=results / "changes.csv",
        mismatches_csv=results / "mismatches.csv",
        receipt=folders.receipt("reconcile"),
    log:
        folders.log("reconcile"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        study=plan.keys("totals", "reconcile", "clean.max_missing", "data.keep"),
        script=plan.script("reconcile.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule cleaned_table:
    """Slow for a large table, so it runs beside the next stages."""
    input:
        table=rules.reconcile.output.table,
    output:
        csv=results / "cleaned.csv",
        receipt=folders.receipt("cleaned_table"),
    log:
        folders.log("cleaned_table"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        script=plan.script("cleaned_table.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule graph:
    input:
        table=rules.read.output.table,
        simulated=rules.simulate.output.messages if study.simulate else [],
    output:
        graph=work / "graph.arrow",
        receipt=folders.receipt("graph"),
    log:
        folders.log("graph"),
    localrule: plan.is_small
    threads: plan.threads
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        file=plan.file("graph"),
        study=plan.keys("graph"),
        script=plan.script("graph.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


GRAPH = rules.graph.output.graph if study.graph else []


rule features:
    input:
        table=rules.reconcile.output.table,
        graph=GRAPH,
    output:
        features=work / "features.arrow",
        receipt=folders.receipt("features"),
    log:
        folders.log("features"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        study=plan.keys(
            "ratios",
            "checks",
            "data.exclude",
            "data.oversampled",
            "data.keep",
            "validation.group",
            "validation.group_pattern",
            "validation.time",
            "impute.method",
            "graph",
        ),
        script=plan.script("features.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule splits:
    input:
        table=rules.reconcile.output.table,
        features=rules.features.output.features,
    output:
        splits=work / "splits.arrow",
        layout=work / "layout.arrow",
        receipt=folders.receipt("splits"),
    log:
        folders.log("splits"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        study=plan.keys(
            "validation",
            "checks",
            "data.keep",
            *(["selection"] if study.validation.drop_zero_rows else []),
        ),
        script=plan.script("splits.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


checkpoint resolve:
    """Check the selections against the features, and note the sizes that the job list follows."""
    input:
        features=rules.features.output.features,
        layout=rules.splits.output.layout,
    output:
        sizes=jobs.sizes_file,
        receipt=folders.receipt("resolve"),
    log:
        folders.log("resolve"),
    localrule: True
    params:
        study=plan.keys("selection"),
        script=plan.script("resolve.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)
        # Snakemake plans the fits next, and would go by the dates of the files that were just made again.
        Receipts(folders).drop_outdated()
