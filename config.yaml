# The default study: a simulated company, so that the first run needs no network.
name: simulated
simulate: {rows: 146, signal: 1.0, seed: 0}
data:
  label: poi
  id: name
  # Email counts made with every label known. The graph gives leak-free ones.
  exclude: [from_poi_to_this_person, from_this_person_to_poi, shared_receipt_with_poi, from_messages, to_messages]
totals:
  total_payments: [salary, bonus, long_term_incentive, deferred_income, deferral_payments, loan_advances, other, expenses, director_fees]
  total_stock_value: [exercised_stock_options, restricted_stock, restricted_stock_deferred]
reconcile: {slips: apply}
graph: {key: email_address, sender: from, recipient: to, message: message}
