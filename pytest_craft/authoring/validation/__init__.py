"""Whether one API can stand in for another, judged by running both."""
