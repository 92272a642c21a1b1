"""What the search does for a target that runs the user's own code: proof, blame and coverage."""
