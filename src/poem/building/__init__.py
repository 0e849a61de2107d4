"""Building graphs: what the front end makes of each file, joined to what analysis finds in the whole program."""
