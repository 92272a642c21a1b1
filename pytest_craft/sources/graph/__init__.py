"""Building valid programs call by call, for every source that generates them."""
