rule final_model:
    input:
        PREPARED,
        folders.summary,
    output:
        folders.model,
    log:
        plan.log("final_model"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        settings=plan.settings("final_model", ("sklearn",)),
    shell:
        plan.command("final_model")


rule explain:
    """The winner's permutation importance on held-out rows."""
    input:
        PREPARED,
        folders.summary,
    output:
        folders.importance,
    log:
        plan.log("explain"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        settings=plan.settings("explain"),
    shell:
        plan.command("explain")


rule score:
    input:
        folders.model,
    output:
        folders.root / "scored.csv",
    log:
        plan.log("score"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("score"),
    shell:
        plan.command("score")


rule worklist:
    """The unreviewed rows of the study's own table, likeliest first."""
    input:
        folders.model,
        folders.reconciled,
    output:
        folders.root / "worklist.csv",
    log:
        plan.log("worklist"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("worklist"),
    shell:
        plan.command("worklist")


rule course_pickles:
    input:
        PREPARED,
        folders.summary,
    output:
        expand(folders.root / "my_{name}.pkl", name=["classifier", "dataset", "feature_list"]),
    log:
        plan.log("course"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("course"),
    shell:
        plan.command("course")
