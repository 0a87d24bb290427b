# The default search: `classifier: [selection-scaling, ...]`, for tables of up to so many rows.
- rows: 3000
  configurations:
    average: [all-log, all-on]
    balanced_logistic: [all-log, kbest-on, tree-on_pca]
    naive_bayes: [kbest-pca]
    balanced_forest: [all-off]
- rows: .inf
  configurations:
    average: [all-log]
