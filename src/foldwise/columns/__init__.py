"""One class for each kind of column, and the table that they make of a file's cells."""
