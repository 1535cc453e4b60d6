"""Which way a typed formula points, and the statement that it makes."""
