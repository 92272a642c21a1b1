"""A finding as a report that a framework's maintainer can read in a minute."""
