PREPARED = [folders.features, folders.splits, folders.layout, *plan.graph]


wildcard_constraints:
    configuration="|".join(map(re.escape, plan.configurations)),
    part=r"\d+",
    parts=r"\d+",


rule cross_validate:
    """One configuration on every split. For a long one, this only joins its parts."""
    input:
        PREPARED,
        jobs.parts,
    output:
        folders.evaluation("{configuration}"),
    log:
        plan.log("cross_validate/{configuration}"),
    priority: jobs.priority
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        settings=jobs.evaluation_settings(),
    shell:
        plan.command("cross_validate")


rule cross_validate_part:
    input:
        PREPARED,
    output:
        multiext(str(folders.work / "parts" / "{configuration}" / "{part}of{parts}"), ".parquet", ".json"),
    log:
        plan.log("cross_validate/{configuration}.{part}of{parts}"),
    priority: jobs.priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        settings=jobs.evaluation_settings(),
    shell:
        plan.command("cross_validate")


rule cross_validate_leaky:
    """The same configuration on the precomputed contact counts, for leak.csv alone."""
    input:
        PREPARED,
    output:
        folders.evaluation("{configuration}", leaky=True),
    log:
        plan.log("leaky/{configuration}"),
    priority: jobs.priority
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        settings=jobs.evaluation_settings(leaky=True),
    shell:
        plan.command("cross_validate")


rule feature_scores:
    input:
        PREPARED,
    output:
        folders.feature_scores,
    log:
        plan.log("feature_scores"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("feature_scores", ("sklearn",)),
    shell:
        plan.command("feature_scores")
