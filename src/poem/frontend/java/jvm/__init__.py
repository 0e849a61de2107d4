"""The `jvm` route: class files to routines."""
