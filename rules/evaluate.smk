wildcard_constraints:
    configuration="|".join(map(re.escape, plan.configurations)),
    part=r"\d+",
    parts=r"\d+",


def for_each(names, pattern):
    """An input function for the files of jobs that are known only after the checkpoint. `{}` stands for their `names`."""
    return lambda wildcards: [str(pattern).replace("{}", name) for name in names(wildcards)]


rule cross_validate:
    """One configuration on every split. For a long one, this only joins its parts."""
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        layout=rules.splits.output.layout,
        splits=rules.splits.output.splits,
        part_predictions=for_each(jobs.parts, work / "parts" / "{}.parquet"),
        part_records=for_each(jobs.parts, work / "parts" / "{}.json"),
        part_receipts=for_each(jobs.parts, folders.receipt("cross_validate_part/{}")),
    output:
        predictions=results / "predictions" / "{configuration}.parquet",
        record=results / "records" / "{configuration}.json",
        receipt=folders.receipt("cross_validate/{configuration}"),
    log:
        folders.log("cross_validate/{configuration}"),
    priority: jobs.priority
    group:
        jobs.group
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        configuration=jobs.configuration,
        study=plan.keys("fast", "time_limit"),
        script=jobs.script,
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule cross_validate_part:
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        layout=rules.splits.output.layout,
        splits=rules.splits.output.splits,
    output:
        predictions=work / "parts" / "{configuration}" / "{part}of{parts}.parquet",
        record=work / "parts" / "{configuration}" / "{part}of{parts}.json",
        receipt=folders.receipt("cross_validate_part/{configuration}/{part}of{parts}"),
    log:
        folders.log("cross_validate/{configuration}.{part}of{parts}"),
    priority: jobs.priority
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        configuration=jobs.configuration,
        study=plan.keys("fast", "time_limit"),
        script=jobs.script,
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule cross_validate_leaky:
    """The same configuration on the precomputed contact counts, for leak.csv alone."""
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        layout=rules.splits.output.layout,
        splits=rules.splits.output.splits,
    output:
        predictions=work / "leaky" / "{configuration}.parquet",
        record=work / "leaky" / "{configuration}.json",
        receipt=folders.receipt("leaky/{configuration}"),
    log:
        folders.log("leaky/{configuration}"),
    priority: jobs.priority
    group:
        jobs.group
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        leaky=True,
        configuration=jobs.configuration,
        study=plan.keys("fast", "time_limit"),
        script=jobs.script,
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule feature_scores:
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        splits=rules.splits.output.splits,
    output:
        scores=work / "feature_scores.arrow",
        receipt=folders.receipt("feature_scores"),
    log:
        folders.log("feature_scores"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        k=plan.kbest_size,
        study=plan.keys("fast", "impute"),
        script=plan.script("feature_scores.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule simple_rule:
    """The best rule of one or two conditions on every split: the baseline that the winner should beat."""
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        splits=rules.splits.output.splits,
    output:
        evaluation=work / "simple_rule.arrow",
        receipt=folders.receipt("simple_rule"),
    log:
        folders.log("simple_rule"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        script=plan.script("simple_rule.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


PREDICTIONS = for_each(jobs.configurations, results / "predictions" / "{}.parquet")
RECORDS = for_each(jobs.configurations, results / "records" / "{}.json")
