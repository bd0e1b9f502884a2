"""The records that cross package borders, and the small tools that every package uses."""
