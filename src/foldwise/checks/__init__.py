"""Look, before any fitting, for what would make held-out scores differ from those on new rows.

Everything here is a function of arrays. The features and splits stages turn the findings into questions.
"""
