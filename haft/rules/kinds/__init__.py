"""A judge for each kind of rule. `haft.rules.judge` has their interface, and the table that names them."""
