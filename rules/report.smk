def chance_if_at_hand(wildcards):
    """The test is slow, so the report shows it when it is asked for or up to date, and never starts it."""
    is_wanted = "chance" in workflow.dag_settings.targets or plan.chance_is_current
    return rules.p_value.output.chance if is_wanted else []


HAS_LEAK = study.graph and study.graph.precomputed


rule chart_library:
    output:
        library=work / "charts.js",
        receipt=folders.receipt("chart_library"),
    log:
        folders.log("chart_library"),
    localrule: True
    params:
        script=plan.script("chart_library.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule report:
    input:
        summary=rules.compare.output.summary,
        profile=rules.clean.output.profile,
        table=rules.reconcile.output.table,
        changes=rules.reconcile.output.changes,
        mismatches=rules.reconcile.output.mismatches,
        features=rules.features.output.features,
        held_out=rules.compare.output.held_out,
        scorecard=rules.final_model.output.scorecard if plan.has_scorecard else [],
        comparison=rules.compare.output.comparison,
        tuning=rules.compare.output.tuning,
        feature_table=rules.compare.output.feature_table,
        importance=rules.explain.output.importance,
        leak=rules.leak.output.table if HAS_LEAK else [],
        chance=chance_if_at_hand,
        library=rules.chart_library.output.library,
    output:
        page=results / "report.html",
        flag_rates=results / "flag_rates.csv",
        figures=directory(results / "figures"),
        receipt=folders.receipt("report"),
    log:
        folders.log("report"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        study=plan.keys_but("score", "mirror"),
        script=plan.script("report.py", reads="report/page/*"),
    run:
        runner.run(input, output, params, wildcards, threads, log)
