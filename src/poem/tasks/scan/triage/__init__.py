"""From all that the checkers find to the few findings that a scan flags."""
