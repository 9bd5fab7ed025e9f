"""A folder for each shipped network. `catalogue` lists them, and `runs` trains them."""
