# The built-in classifiers. `cost` is the rough time of one fit, in seconds per 1,000 rows of 20 columns.
# It only orders jobs and sizes their resources.
blend:
  estimator: foldwise.scorecard.blend.Blend
  params: {cut: f1}
  cost: 0.2
scorecard:
  estimator: foldwise.Scorecard
  params: {cut: f1}
  cost: 0.03
naive_bayes:
  estimator: sklearn.naive_bayes.GaussianNB
  cost: 0.001
lda:
  estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
  cost: 0.002
knn:
  estimator: sklearn.neighbors.KNeighborsClassifier
  params: {p: 1}
  grid: {n_neighbors: [1, 2, 3], weights: [uniform, distance]}
  cost: 0.002
logistic:
  estimator: sklearn.linear_model.LogisticRegression
  params: {solver: liblinear}
  grid: {C: [1000.0, 10000.0, 100000.0]}
  cost: 0.004
svc:
  estimator: sklearn.svm.SVC
  params: {class_weight: balanced}
  grid: {C: [1000.0, 10000.0, 100000.0], gamma: [0.0001, 0.001, 0.01, 0.1], kernel: [rbf, poly]}
  cost: 0.01
decision_tree:
  estimator: sklearn.tree.DecisionTreeClassifier
  grid: {min_samples_split: [2, 3, 4, 5, 6, 7]}
  cost: 0.005
random_forest:
  estimator: sklearn.ensemble.RandomForestClassifier
  cost: 0.1
adaboost_tree:
  estimator: sklearn.ensemble.AdaBoostClassifier
  params:
    n_estimators: 50
    random_state: 23
    estimator: {estimator: sklearn.tree.DecisionTreeClassifier, params: {min_samples_split: 20}}
  cost: 0.15
adaboost_forest:
  estimator: sklearn.ensemble.AdaBoostClassifier
  params:
    n_estimators: 50
    random_state: 23
    estimator:
      estimator: sklearn.ensemble.RandomForestClassifier
      params: {n_estimators: 4, min_samples_split: 20, random_state: 42}
  cost: 0.15
balanced_logistic:
  estimator: sklearn.linear_model.LogisticRegression
  params: {solver: liblinear, class_weight: balanced}
  cost: 0.003
regularised_logistic:
  estimator: sklearn.linear_model.LogisticRegression
  params: {solver: liblinear, class_weight: balanced, C: 0.3}
  cost: 0.003
balanced_svc:
  estimator: sklearn.svm.SVC
  params: {class_weight: balanced}
  cost: 0.03
balanced_forest:
  estimator: sklearn.ensemble.RandomForestClassifier
  params: {n_estimators: 200, class_weight: balanced, min_samples_leaf: 4}
  cost: 0.15
shallow_forest:
  estimator: sklearn.ensemble.RandomForestClassifier
  params: {n_estimators: 200, class_weight: balanced, min_samples_leaf: 7}
  cost: 0.12
extra_trees:
  estimator: sklearn.ensemble.ExtraTreesClassifier
  params: {n_estimators: 200, class_weight: balanced, min_samples_leaf: 3}
  cost: 0.1
gradient_boosting:
  estimator: sklearn.ensemble.HistGradientBoostingClassifier
  params: {class_weight: balanced, max_depth: 3, learning_rate: 0.05, max_iter: 60, min_samples_leaf: 10}
  cost: 0.05
average:
  estimator: sklearn.ensemble.VotingClassifier
  params:
    voting: soft
    estimators:
      - - logistic
        - estimator: sklearn.linear_model.LogisticRegression
          params: {solver: liblinear, class_weight: balanced, C: 0.3}
      - - forest
        - estimator: sklearn.ensemble.RandomForestClassifier
          params: {n_estimators: 100, class_weight: balanced, min_samples_leaf: 4}
      - - extra_trees
        - estimator: sklearn.ensemble.ExtraTreesClassifier
          params: {n_estimators: 100, class_weight: balanced, min_samples_leaf: 3}
  cost: 0.15
