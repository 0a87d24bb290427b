# The default search, for tables of up to so many rows: `classifier: [selection-scaling, ...]`.
# It ships the blend. The other rows show what each family of classifier, selection and scaling makes of the table.
- rows: 1000
  configurations:
    blend: [all-off]
    scorecard: [all-off]
    average: [all-on]
    balanced_forest: [all-off]
    balanced_logistic: [all-on, kbest-on]
    regularised_logistic: [all-on_pca, kbest-log, tree-log]
    lda: [kbest-pca]
    naive_bayes: [kbest-log]
- rows: 50000
  configurations:
    blend: [all-off]
    scorecard: [all-off]
    balanced_forest: [all-off]
    gradient_boosting: [all-off]
    balanced_logistic: [all-on, kbest-on]
    regularised_logistic: [all-on_pca, kbest-log, tree-log]
    lda: [kbest-pca]
- rows: .inf
  configurations:
    blend: [all-off]
    gradient_boosting: [all-off]
    balanced_logistic: [all-on, all-log, kbest-on, all-on_pca]
    lda: [kbest-pca]
