"""Stand-ins for scikit-learn estimators: the same arithmetic without the cost of each call."""
