# Ashish Sahu's decision tree.
name: published-decision-tree
caveat: A published write-up as its author ran it, faults included. Its email counts leak the labels, and its features and parameter were chosen on all rows.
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
ratios:
  fraction_from_poi: [from_poi_to_this_person, to_messages]
  fraction_to_poi: [from_this_person_to_poi, from_messages]
selection:
  manual: [fraction_from_poi, fraction_to_poi, shared_receipt_with_poi]
scaling: ["off"]
classifiers:
  decision_tree:
    # He swept min_samples_split from 2 to 7 and picked 5. Remove it here to see that sweep in tuning.csv.
    params: {min_samples_split: 5, random_state: 0}
tuning: once
# The course's protocol.
impute: {method: zero}
validation: {method: shuffle, splits: 1000, test_size: 0.1, seed: 42, drop_zero_rows: true}
checks: false
