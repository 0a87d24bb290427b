"""From the winner's held-out scores to the shipped model's probabilities and cut."""
