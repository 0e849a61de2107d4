"""A folder for each task. `poem.catalogue` lists them."""
