"""The best rule of one or two conditions, cross-validated as a baseline for the winner."""
