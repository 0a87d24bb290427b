rule chart_library:
    output:
        folders.chart_library,
    log:
        plan.log("chart_library"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    params:
        settings=plan.settings("chart_library"),
    shell:
        plan.command("chart_library")


rule report:
    input:
        rules.compare.output,
        rules.clean.output.profile,
        rules.reconcile.output,
        folders.importance,
        folders.chart_library,
        rules.leak.output if plan.study.get("graph", {}).get("precomputed") else [],
        plan.chance_for_report,
    output:
        folders.report,
        folders.root / "flag_rates.csv",
        directory(folders.root / "figures"),
    log:
        plan.log("report"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("report"),
    shell:
        plan.command("report")
