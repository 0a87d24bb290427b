rule final_model:
    input:
        table=rules.reconcile.output.table,
        features=rules.features.output.features,
        graph=GRAPH,
        layout=rules.splits.output.layout,
        summary=rules.compare.output.summary,
    output:
        model=results / "model.skops",
        scorecard_csv=results / "scorecard.csv" if plan.has_scorecard else [],
        scorecard=work / "scorecard.arrow" if plan.has_scorecard else [],
        receipt=folders.receipt("final_model"),
    log:
        folders.log("final_model"),
    localrule: plan.is_small
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        study=plan.keys("fast", "data.encoding"),
        script=plan.script("final_model.py", fitting=plan.configurations.values()),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule explain:
    """The winner's permutation importance on held-out rows."""
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        layout=rules.splits.output.layout,
        splits=rules.splits.output.splits,
        summary=rules.compare.output.summary,
        records=RECORDS,
    output:
        importance=work / "importance.arrow",
        receipt=folders.receipt("explain"),
    log:
        folders.log("explain"),
    localrule: plan.is_small
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        study=plan.keys("fast"),
        script=plan.script("explain.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule score:
    input:
        model=rules.final_model.output.model,
    output:
        csv=results / "scored.csv",
        receipt=folders.receipt("score"),
    log:
        folders.log("score"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        file=plan.file("score"),
        study=plan.keys("accept_changes"),
        script=plan.script("score.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule worklist:
    """The unreviewed rows of the study's own table, likeliest first."""
    input:
        model=rules.final_model.output.model,
        table=rules.reconcile.output.table,
    output:
        csv=results / "worklist.csv",
        receipt=folders.receipt("worklist"),
    log:
        folders.log("worklist"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        script=plan.script("worklist.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule course_pickles:
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        layout=rules.splits.output.layout,
        summary=rules.compare.output.summary,
        comparison=rules.compare.output.comparison,
    output:
        classifier=results / "my_classifier.pkl",
        dataset=results / "my_dataset.pkl",
        feature_list=results / "my_feature_list.pkl",
        testers_output=work / "course.txt",
        receipt=folders.receipt("course_pickles"),
    log:
        folders.log("course_pickles"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        study=plan.keys("fast", "data.encoding", *SEARCH_KEYS),
        script=plan.script("course.py", reads="study/*.yaml"),
    run:
        runner.run(input, output, params, wildcards, threads, log)
