rule compare:
    input:
        features=rules.features.output.features,
        layout=rules.splits.output.layout,
        feature_scores=rules.feature_scores.output.scores,
        simple_rule=rules.simple_rule.output.evaluation,
        predictions=PREDICTIONS,
        records=RECORDS,
    output:
        summary=results / "summary.json",
        comparison_csv=results / "comparison.csv",
        comparison_md=results / "comparison.md",
        best_csv=results / "best_per_classifier.csv",
        tuning_csv=results / "tuning.csv",
        feature_scores_csv=results / "feature_scores.csv",
        tuned=results / "tuned.yaml" if study.tuning == "once" else [],
        comparison=work / "comparison.arrow",
        held_out=work / "held_out.arrow",
        tuning=work / "tuning.arrow",
        feature_table=work / "feature_table.arrow",
        last_screen=work / "last_screen.txt",
        receipt=folders.receipt("compare"),
    log:
        folders.log("compare"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        # Added to, and so not among the outputs, which Snakemake deletes before the job.
        history=str(results / "history.json"),
        history_csv=str(results / "history.csv"),
        study=plan.keys("name", "caveat", "simulate", "data.population_share", "cut", "ranking", "fast", *SEARCH_KEYS),
        is_default_search=study.is_default_search,
        script=plan.script("compare.py", reads="study/*.yaml"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule leak:
    input:
        predictions=PREDICTIONS,
        records=RECORDS,
        leaky_predictions=for_each(jobs.with_contacts, work / "leaky" / "{}.parquet"),
        leaky_records=for_each(jobs.with_contacts, work / "leaky" / "{}.json"),
        leaky_receipts=for_each(jobs.with_contacts, folders.receipt("leaky/{}")),
    output:
        csv=results / "leak.csv",
        table=work / "leak.arrow",
        receipt=folders.receipt("leak"),
    log:
        folders.log("leak"),
    localrule: plan.is_small
    resources:
        mem_mb=plan.megabytes,
        runtime=plan.minutes,
    params:
        study=plan.keys(*SEARCH_KEYS),
        script=plan.script("leak.py", reads="study/*.yaml"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule permute:
    """The whole search, on its share of the permuted labels."""
    input:
        features=rules.features.output.features,
        graph=GRAPH,
        layout=rules.splits.output.layout,
        records=RECORDS,
    output:
        scores=work / "permutations" / "{part}of{parts}.json",
        receipt=folders.receipt("permute/{part}of{parts}"),
    log:
        folders.log("permute/{part}of{parts}"),
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        study=plan.keys("chance", "ranking.metric", "fast", "time_limit", *SEARCH_KEYS),
        script=plan.script("permute.py", fitting=plan.configurations.values(), reads="study/*.yaml"),
    run:
        runner.run(input, output, params, wildcards, threads, log)


rule p_value:
    input:
        scores=for_each(jobs.permutation_parts, work / "permutations" / "{}.json"),
        receipts=for_each(jobs.permutation_parts, folders.receipt("permute/{}")),
    output:
        chance=results / "chance.json",
        receipt=folders.receipt("p_value"),
    log:
        folders.log("p_value"),
    localrule: True
    params:
        lineage=plan.chance_lineage,
        study=plan.keys("ranking.metric"),
        script=plan.script("p_value.py"),
    run:
        runner.run(input, output, params, wildcards, threads, log)
