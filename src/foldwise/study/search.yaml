# The default search, for tables of up to so many rows: `classifier: [selection-scaling, ...]`.
# Mostly class-weighted and steady models: with few positives, an erratic one wins by luck and then disappoints.
- rows: 5000
  configurations:
    blend: [all-off]
    scorecard: [all-off]
    average: [all-on, all-log, kbest-on, kbest-log, tree-on, tree-log]
    balanced_forest: [all-off, kbest-off, tree-off]
    shallow_forest: [all-off, kbest-off]
    extra_trees: [all-off, kbest-off, kbest-log]
    gradient_boosting: [all-off, kbest-off]
    balanced_logistic: [all-on, kbest-on, tree-on]
    regularised_logistic: [all-on, all-on_pca, kbest-log, tree-log]
    balanced_svc: [kbest-log]
    logistic: [kbest-on]
    lda: [kbest-pca]
    naive_bayes: [kbest-log]
    random_forest: [all-off]
- rows: 50000
  configurations:
    blend: [all-off]
    scorecard: [all-off]
    average: [all-on, all-log, kbest-on]
    balanced_forest: [all-off, tree-off]
    extra_trees: [all-off]
    gradient_boosting: [all-off, kbest-off]
    balanced_logistic: [all-on, all-log, kbest-on, all-on_pca]
    logistic: [kbest-on]
    lda: [all-log, kbest-pca]
    random_forest: [kbest-off]
- rows: .inf
  configurations:
    blend: [all-off]
    scorecard: [all-off]
    gradient_boosting: [all-off, kbest-off]
    balanced_logistic: [all-on, all-log, kbest-on, all-on_pca]
    lda: [all-log, kbest-pca]
