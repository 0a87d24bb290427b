name: published-naive-bayes
caveat: A published write-up as its author ran it, faults included. Two mistyped rows are unrepaired, and the features were chosen on all rows.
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
totals: {}
selection:
  manual: [exercised_stock_options, total_stock_value, bonus, salary, restricted_stock]
scaling: ["off"]
classifiers:
  naive_bayes:
# The course's protocol.
impute: {method: zero}
validation: {method: shuffle, splits: 1000, test_size: 0.1, seed: 42, drop_zero_rows: true}
checks: false
