# The table, graph and splits of enron.yaml, with the default search and no manual list. It ships the blend.
name: enron-blend
data:
  path: downloads/enron/final_project_dataset.pkl
  download:
    url: &course https://raw.githubusercontent.com/udacity/ud120-projects/fa360d64f7e30dbc1c294b99a85bd16ac2f33fae/final_project/
    sha256: da4440bbae952d8acfa569cb786289737bb8a0ef27d333bd13275fe8fb4d6ed8
  label: poi
  id: name
  sort_by_id: true
  exclude: [from_messages, to_messages]  # The graph counts these again.
clean:
  drop_rows: [THE TRAVEL AGENCY IN THE PARK, LOCKHART EUGENE E]  # Not a person, and a row without any value.
totals:
  total_payments: [salary, bonus, long_term_incentive, deferred_income, deferral_payments, loan_advances, other, expenses, director_fees]
  total_stock_value: [exercised_stock_options, restricted_stock, restricted_stock_deferred]
reconcile: {slips: apply}
# Here a blank says nothing more: no money was paid, or the course has no list of that person's messages.
impute: {indicator: false}
graph:
  path: downloads/enron/emails_by_address
  download: {url: *course, sha256: e7196b092bcc00c30be69a26d5544af469563d12632b98ac05e6f13b21afd7c0}
  lists: {sent: from_*.txt, received: to_*.txt}
  key: email_address
  known_positives: [tim.despain@enron.com, m..forney@enron.com, jeff.richter@enron.com, larry.lawyer@enron.com]
  # The course counted these with every label known. They are used for leak.csv alone.
  precomputed:
    from_positive: from_poi_to_this_person
    to_positive: from_this_person_to_poi
    with_positive: shared_receipt_with_poi
validation: {method: shuffle, splits: 200, test_size: 0.1, seed: 42}
