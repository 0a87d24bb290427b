TABLES = ["comparison.csv", "comparison.md", "best_per_classifier.csv", "tuning.csv", "feature_scores.csv"]


rule compare:
    input:
        rules.cleaned_table.output,
        folders.features,
        folders.layout,
        folders.feature_scores,
        jobs.evaluations,
    output:
        [folders.root / name for name in TABLES],
        [folders.root / "tuned.yaml"] if plan.study["tuning"] == "once" else [],
        folders.summary,
        folders.closing_words,
    log:
        plan.log("compare"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("compare"),
    shell:
        plan.command("compare")


rule leak:
    input:
        folders.summary,
        jobs.leak_pairs,
    output:
        folders.root / "leak.csv",
    log:
        plan.log("leak"),
    localrule: plan.is_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=preparing_megabytes(plan),
        runtime=preparing_minutes(plan),
    params:
        settings=plan.settings("leak"),
    shell:
        plan.command("leak")


rule permute:
    """The whole search, on its share of the permuted labels."""
    input:
        PREPARED,
        jobs.evaluations,
    output:
        folders.work / "permutations" / "{part}of{parts}.json",
    log:
        plan.log("permute/{part}of{parts}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        settings=jobs.permutation_settings,
    shell:
        plan.command("permute")


rule p_value:
    input:
        jobs.permutation_parts,
    output:
        folders.chance,
    log:
        plan.log("p_value"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    params:
        settings=plan.settings("p_value", lineage=plan.chance_lineage, metric=plan.study["ranking"]["metric"]),
    shell:
        plan.command("p_value")
