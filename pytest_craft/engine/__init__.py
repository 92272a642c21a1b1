"""The search for one operator on one pair: phases, shrinking, confirmation and known findings."""
