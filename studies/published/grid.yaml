# Benjamin Soellner's comparison of 38 configurations.
name: published-grid
caveat: A published write-up as its author ran it, faults included. Its email counts leak the labels, two rates have swapped denominators, rows differ by feature list, and parameters were chosen on the reported splits.
data:
  path: downloads/enron/final_project_dataset.pkl
  download:
    url: https://raw.githubusercontent.com/udacity/ud120-projects/fa360d64f7e30dbc1c294b99a85bd16ac2f33fae/final_project/
    sha256: da4440bbae952d8acfa569cb786289737bb8a0ef27d333bd13275fe8fb4d6ed8
  label: poi
  id: name
  sort_by_id: true
clean:
  drop_rows: [TOTAL, THE TRAVEL AGENCY IN THE PARK, LOCKHART EUGENE E]
  max_missing: 1
  # His edits, which differ from the court exhibit.
  corrections:
    BELFER ROBERT: {deferral_payments: 102500, director_fees: null, total_stock_value: 47378}
    BHATNAGAR SANJAY: {other: 15318426}
totals:
  total_payments: [salary, bonus, long_term_incentive, deferred_income, deferral_payments, loan_advances, other, expenses, director_fees]
  total_stock_value: [exercised_stock_options, restricted_stock, restricted_stock_deferred]
ratios:
  rate_from_poi: [from_poi_to_this_person, from_messages]
  rate_to_poi: [from_this_person_to_poi, to_messages]
  rate_shared_receipt: [shared_receipt_with_poi, to_messages]
selection:
  manual: [salary, bonus, deferral_payments, expenses, exercised_stock_options, deferred_income, other,
           rate_from_poi, rate_to_poi, rate_shared_receipt]
  kbest:
    k: 10
    from: [salary, bonus, deferral_payments, expenses, exercised_stock_options, deferred_income, other,
           rate_from_poi, rate_to_poi, rate_shared_receipt,
           long_term_incentive, restricted_stock, total_stock_value, total_payments]
scaling: ["on", "off", pca]
# The parameters that his search chose.
tuning: "off"
classifiers:
  naive_bayes:
  lda:
  knn:
    params: {n_neighbors: 3}
    params_for:
      "on": {n_neighbors: 1}
      manual-off: {n_neighbors: 1}
  logistic:
    params: {C: 1000.0}
    params_for:
      kbest-on: {C: 10000.0}
  svc:
    params: {kernel: poly, C: 100000.0}
    params_for:
      kbest: {gamma: 0.1}
      manual: {gamma: 0.01}
  adaboost_tree:
  adaboost_forest:
ranking: {ties: time}
# The course's protocol.
impute: {method: zero}
validation: {method: shuffle, splits: 1000, test_size: 0.1, seed: 42, drop_zero_rows: true}
checks: false
